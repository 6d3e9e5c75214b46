from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the neural extra")

from samehand import Verifier, load_model  # noqa: E402
from samehand.progress import silent  # noqa: E402
from samehand.training import Settings  # noqa: E402
from samehand.training.networks.cross_encoder import CrossEncoderNetwork, train_cross_encoder  # noqa: E402
from samehand.training.networks.pretrained import load_pretrained  # noqa: E402
from samehand.verifier.authors import Text  # noqa: E402
from samehand.verifier.pairs import tokenize_pairs  # noqa: E402


@pytest.fixture(scope="module")
def bert(tmp_path_factory, prose):
    """The folder of a small untrained BERT."""
    folder = tmp_path_factory.mktemp("bert")
    tokeniser = transformers.BertTokenizer().train_new_from_iterator(
        vars(prose).values(), 600, show_progress=False
    )
    tokeniser.save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 48}
    config = transformers.BertConfig(vocab_size=len(tokeniser), initializer_range=0.2, **sizes)
    torch.manual_seed(0)
    transformers.BertForNextSentencePrediction(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def cross_encoder(bert, write_as, tmp_path_factory):
    texts = [Text(str(w), f"{w}-{n}", "", write_as(w, 400, n)) for w in range(8) for n in range(2)]
    settings = Settings(cross_encoder=bert, cross_encoder_pairs=40, cross_encoder_batch=8)
    return train_cross_encoder(
        texts, settings, tmp_path_factory.mktemp("work") / "pairs.pt", torch.device("cpu"), silent
    )


def scores(cross_encoder, pairs):
    return cross_encoder.scores(tokenize_pairs([([a], [b]) for a, b in pairs], load_model().extractor)[0])


def test_the_runtime_computes_nearly_what_torch_does(bert, labelled_pairs):
    pretrained, tokeniser = load_pretrained(bert, "bert", "BertForNextSentencePrediction", None)
    network, pairs = (
        CrossEncoderNetwork(pretrained, tokeniser),
        [(a[:250], b[:250]) for a, b in labelled_pairs[0][:30]],
    )
    pieces = [sorted(tokeniser(list(pair), add_special_tokens=False)["input_ids"]) for pair in pairs]
    inputs = [torch.tensor(part).long() for part in network.joined(pieces)]
    ours, theirs = scores(network.export(*inputs), pairs), network.logits(*inputs).detach().numpy()
    assert np.std(ours - theirs) < 0.25 * theirs.std()


def test_a_score_depends_on_neither_the_order_nor_the_batch_nor_copied_text(cross_encoder, prose):
    first, second, copied = prose.questioned[:400], prose.known[:400], prose.stranger[:200]
    (alone,) = scores(cross_encoder, [(first, second)])
    other, *same = scores(
        cross_encoder, [(first, copied), (second, first), (f"{first} {copied}", f"{copied} {second}")]
    )
    assert same == pytest.approx([alone] * 2, abs=1e-4) and other != pytest.approx(alone, abs=1e-4)


def test_it_counts_only_once_labels_have_weighed_topic_and_is_saved_with_the_model(
    cross_encoder, labelled_pairs, tmp_path
):
    plain, (pairs, labels) = load_model(), labelled_pairs
    model = replace(plain, extractor=replace(plain.extractor, cross_encoder=cross_encoder))
    assert Verifier(model).log10_lr(pairs) == pytest.approx(Verifier(plain).log10_lr(pairs), abs=1e-4)
    for topic in False, True:
        fitted, without = (Verifier(start, topic=topic).fit(pairs, labels) for start in (model, plain))
        assert np.allclose(fitted.log10_lr(pairs), without.log10_lr(pairs), atol=1e-3) != topic
    fitted.save(tmp_path / "model")
    assert Verifier(tmp_path / "model").log10_lr(pairs) == pytest.approx(fitted.log10_lr(pairs), abs=1e-4)
