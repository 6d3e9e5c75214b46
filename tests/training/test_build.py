import csv

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from samehand import SamehandError, Verifier, load_model  # noqa: E402
from samehand.features.passages import Passages  # noqa: E402
from samehand.metrics import auc  # noqa: E402
from samehand.training import Settings, build  # noqa: E402
from samehand.training.build import split_authors  # noqa: E402
from samehand.training.networks import learner  # noqa: E402
from samehand.training.networks.modules import EncoderNetwork, HeadNetwork  # noqa: E402
from samehand.verifier.authors import Text  # noqa: E402

SMALL = [
    "width=16",
    "features=32",
    "size=24",
    "batch=1024",
    "head_steps=40",
    "subject_steps=20",
    "calibration_pairs=150",
]


@pytest.fixture(scope="module")
def texts(write_as):
    return [Text(str(w), f"{w}-{n}", "", write_as(w, 300, n)) for w in range(2000, 2030) for n in range(3)]


def test_the_runtime_computes_what_torch_trained():
    lexicon, settings = load_model().extractor.lexicon, Settings.parse([*SMALL, "layers=3"])
    network, symbols = EncoderNetwork(lexicon, settings), torch.randint(0, 300, (3, 2500))
    network(symbols)  # moves the running means off their start
    encodings = network.eval().export().encode(Passages.each(list(symbols.numpy().astype(np.int32))))
    assert encodings == pytest.approx(network(symbols).detach().numpy(), abs=1e-4)

    from samehand.features.networks.encoder import head_inputs

    head, sizes = HeadNetwork(settings.size).eval(), np.array([20, 200, 2000])
    expected = head(torch.from_numpy(head_inputs(encodings, sizes)))
    for ours, theirs in zip(head.export().apply(encodings, sizes), expected, strict=True):
        assert ours == pytest.approx(theirs.detach().numpy(), abs=1e-4)


def test_the_command_builds_a_model_that_knows_new_writers_apart(run, tmp_path, texts, labelled_pairs):
    with (tmp_path / "texts.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([("author", "text"), *((text.author, text.text) for text in texts)])
    result = run("build", "texts.csv", "-o", "own", *(f"--set={setting}" for setting in SMALL))
    assert result.returncode == 0, result.stderr
    pairs, labels = labelled_pairs
    assert auc(np.array(labels), Verifier(tmp_path / "own").log10_lr(pairs)) > 0.8


@pytest.fixture(scope="module")
def roberta(tmp_path_factory, prose):
    """The folder of a small untrained RoBERTa."""
    transformers = pytest.importorskip("transformers", reason="needs the neural extra")
    folder = tmp_path_factory.mktemp("roberta")
    tokeniser = transformers.RobertaTokenizer().train_new_from_iterator(
        vars(prose).values(), 600, show_progress=False
    )
    tokeniser.save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 48}
    config = transformers.RobertaConfig(
        vocab_size=len(tokeniser), layer_norm_eps=1e-5, initializer_range=0.1, **sizes
    )
    torch.manual_seed(0)
    transformers.RobertaModel(config).save_pretrained(folder)
    return [f"transformer={folder}", "transformer_layers=2"]


def test_the_runtime_computes_nearly_the_transformer_that_torch_trained(roberta):
    from samehand.training.networks.transformer import TransformerNetwork, _pretrained

    network = TransformerNetwork(*_pretrained(Settings.parse(roberta)), load_model().extractor.lexicon, 24)
    symbols = torch.randint(1, 900, (6, 50))
    network(symbols)
    ours = network.export(symbols).encode(Passages.each(list(symbols.numpy().astype(np.int32))))
    theirs = network(symbols).detach().numpy()
    assert np.abs(ours - theirs).mean() < 0.2 * theirs.std(0).mean()


def test_a_transformer_is_built_beside_the_encoder_and_saved_with_it(
    roberta, texts, tmp_path, labelled_pairs
):
    model = build(texts, tmp_path / "work", Settings.parse([*SMALL, *roberta]))
    Verifier(model).save(tmp_path / "model")
    pairs, labels = labelled_pairs
    ratios = Verifier(tmp_path / "model").log10_lr(pairs)
    assert model.extractor.size == 48 and auc(np.array(labels), ratios) > 0.8
    assert ratios == pytest.approx(Verifier(model).log10_lr(pairs), abs=1e-5)


def test_a_stopped_run_resumes_to_the_same_model(tmp_path, texts, monkeypatch):
    monkeypatch.setattr(learner, "_CHECKPOINT_SECONDS", 0)
    settings, steps = Settings.parse(SMALL), []

    def stop_once(task, done, total):
        if task == "Training the encoder":
            steps.append(done)
            if len(steps) == 30:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(texts, tmp_path / "stopped", settings, progress=stop_once)
    monkeypatch.setattr(learner, "_CHECKPOINT_SECONDS", 60)
    resumed, whole = (
        build(texts, tmp_path / "stopped", settings, progress=stop_once),
        build(texts, tmp_path / "whole", settings),
    )
    assert steps == list(range(1, len(steps) + 1))
    assert resumed.extractor.encoder.projection == pytest.approx(whole.extractor.encoder.projection, abs=1e-4)


def test_calibration_authors_are_kept_apart(texts):
    training, held = ({text.author for text in part} for part in split_authors(texts, 0.1))
    assert (len(training), len(held), training & held) == (27, 3, set())


def test_too_few_authors_or_a_bad_setting_is_explained(texts, tmp_path):
    with pytest.raises(SamehandError, match="at least 8"):
        build(texts[:9], tmp_path)
    for setting in "layers=9", "colour=red", "passes=many", "emphasis=sf":
        with pytest.raises(SamehandError):
            Settings.parse([setting])
