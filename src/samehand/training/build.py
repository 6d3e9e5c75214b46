"""From texts with authors to a calibrated model, in stages that a stopped run does not repeat."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from samehand.errors import SamehandError
from samehand.features.extractor import FeatureExtractor, TransformerBranch
from samehand.features.lexicon import Lexicon
from samehand.features.networks.cross_encoder import CrossEncoder
from samehand.features.networks.encoder import Encoder
from samehand.features.passages import Passages
from samehand.features.registers import Registers
from samehand.files import replacing_file
from samehand.progress import Progress, silent
from samehand.recipes.neural.devices import choose_device
from samehand.text import Tokens, tokenise
from samehand.training.assembly import assemble
from samehand.training.habits import train_habits
from samehand.training.networks.augmentation import Crops
from samehand.training.networks.cross_encoder import train_cross_encoder
from samehand.training.networks.encoder import train_encoder
from samehand.training.networks.head import Blocks, train_head
from samehand.training.networks.subjects import train_subjects
from samehand.training.networks.transformer import train_transformer
from samehand.training.settings import Settings, emphasis_on
from samehand.training.vocabulary import build_lexicon, topicality
from samehand.training.works import Works
from samehand.verifier.arrays import from_arrays, to_arrays
from samehand.verifier.authors import Text, with_several_works
from samehand.verifier.model import Model
from samehand.verifier.storage import model_digest

_LATER = "head", "thread", "subject", "habit", "calibration", "cross"  # settings that no encoder depends on
_RANGED = 100_000  # symbols whose ranges the integers must hold


@dataclass(frozen=True)
class Prepared:
    lexicon: Lexicon
    works: Works
    topicality: NDArray[np.float32]


class Start(NamedTuple):
    """What the stages after the encoder start from."""

    lexicon: Lexicon
    works: Works
    shares: NDArray[np.float64]
    hiding: NDArray[np.float32]  # how often each symbol is hidden for being topical
    encoder: Encoder
    proxies: torch.Tensor


def build(
    texts: Sequence[Text],
    checkpoints: Path,
    settings: Settings | None = None,
    *,
    name: str = "custom",
    device: str | None = None,
    progress: Progress = silent,
) -> Model:
    """Train every channel, then calibrate on authors that none of them saw."""
    return build_models(texts, checkpoints, settings, names=[name], device=device, progress=progress)[0]


def build_models(
    texts: Sequence[Text],
    checkpoints: Path,
    settings: Settings | None = None,
    *,
    names: Sequence[str],
    calibration_texts: Sequence[Text] = (),
    start: Model | None = None,
    device: str | None = None,
    progress: Progress = silent,
) -> list[Model]:
    """With one name, the model. With two, one without its transformer and then one with it.

    `calibration_texts` add populations that only the calibration sees. The networks of `start`, which must
    come from the same `texts`, are kept and not trained again.
    """
    settings = settings or Settings()
    training, held = split_authors(texts, settings.calibration_share)
    trained = {text.author for text in training}
    if len(names) > 1 and not (start.extractor.second if start else settings.transformer):
        raise SamehandError("A thorough model needs a transformer.\nName one with --set transformer=NAME.")
    if start and start.about.get("training_authors") != len(trained):
        raise SamehandError(
            f"{start.name} was not trained on these {len(trained):,} authors, so it may have seen those "
            "kept for the calibration.\nGive the texts and the calibration_share that it was built with."
        )
    extractor = (
        start.extractor if start else _train(training, checkpoints, settings, choose_device(device), progress)
    )
    held += [text for text in calibration_texts if text.author not in trained]
    about = {
        "training_authors": len(trained),
        "calibration_authors": len({text.author for text in held}),
        "settings": asdict(settings),
    }
    models = assemble(extractor, held, settings, progress)[-len(names) :]
    return [
        replace(model, name=f"{name} {model_digest(model)[:8]}", about=about)
        for model, name in zip(models, names, strict=True)
    ]


def _train(
    training: Sequence[Text], checkpoints: Path, settings: Settings, where: torch.device, progress: Progress
) -> FeatureExtractor:
    """Files in `checkpoints` are named after their texts and settings, so none is reused wrongly."""
    try:
        checkpoints.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SamehandError(
            f"{checkpoints}: cannot be made ({error.strerror}).\nChoose another folder."
        ) from error
    data = _digest(
        [*(field for text in training for field in vars(text).values()), settings.vocabulary, settings.seed]
    )
    encoder_run, extractor_run, transformer_run, run = (
        _digest([data, *(item for item in vars(settings).items() if not item[0].startswith(later))])
        for later in (
            (*_LATER, "transformer"),
            ("calibration", "transformer", "cross"),
            (*_LATER, "transformer_sample"),
            ("calibration", "cross"),
        )
    )

    @cache
    def first() -> Start:
        prepared = _stage(
            checkpoints / f"words-{data}.safetensors", Prepared, lambda: prepare(training, settings, progress)
        )
        genres = sorted({text.genre for text in training})
        return _start(prepared, genres, settings, checkpoints / f"encoder-{encoder_run}.pt", where, progress)

    extractor = _stage(
        checkpoints / f"profiler-{extractor_run}.safetensors",
        FeatureExtractor,
        lambda: _extractor(first(), settings, progress),
    )
    if settings.transformer:
        checkpoint = checkpoints / f"transformer-{transformer_run}.pt"
        second = _stage(
            checkpoints / f"second-{run}.safetensors",
            TransformerBranch,
            lambda: _transformer_branch(first(), settings, checkpoint, where, progress),
        )
        extractor = replace(extractor, second=second)
    if settings.cross_encoder:
        run = _digest([data, *(item for item in vars(settings).items() if item[0].startswith("cross"))])
        cross_encoder = _stage(
            checkpoints / f"cross_encoder-{run}.safetensors",
            CrossEncoder,
            lambda: train_cross_encoder(training, settings, checkpoints / f"pairs-{run}.pt", where, progress),
        )
        extractor = replace(extractor, cross_encoder=cross_encoder)
    return extractor


def split_authors(texts: Sequence[Text], share: float) -> tuple[list[Text], list[Text]]:
    """The texts to train on, and those of the authors who are kept for the calibration."""
    several = with_several_works(texts)
    if len(several) < 8:
        raise SamehandError(
            f"Only {len(several)} authors have two or more works, and building a model needs at least 8.\n"
            "Add texts, or adapt the shipped model to these with `samehand train`."
        )
    held: set[str] = set()
    for group, least in (several, 3), ({text.author for text in texts} - several, 0):
        authors = sorted(group, key=lambda author: hashlib.sha256(author.encode()).digest())
        held.update(authors[: max(round(share * len(authors)), least)])
    return [t for t in texts if t.author not in held], [t for t in texts if t.author in held]


def prepare(texts: Sequence[Text], settings: Settings, progress: Progress) -> Prepared:
    by_author = defaultdict(list)
    for text in texts:
        by_author[text.author].append(text.text)

    def authors() -> Iterator[Tokens]:
        for done, written in enumerate(by_author.values(), 1):
            yield tokenise(written)
            progress("Choosing the vocabulary", done, len(by_author))

    lexicon = build_lexicon(authors(), settings.vocabulary)

    def read(batch: list[str]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        tokens = tokenise(batch)
        return lexicon.read(tokens)[0], tokens.bounds

    works = Works.of(texts, read, progress)
    return Prepared(lexicon, works, topicality(works, lexicon, np.random.default_rng(settings.seed)))


def _start(
    prepared: Prepared,
    genres: Sequence[str],
    settings: Settings,
    checkpoint: Path,
    device: torch.device,
    progress: Progress,
) -> Start:
    works, topical, lexicon = prepared.works, prepared.topicality, prepared.lexicon
    styles, habits = (
        np.where(topical > limit, lexicon.outlines, lexicon.styles)
        for limit in (settings.topic_limit, min(settings.habit_topic_limit, settings.topic_limit))
    )
    lexicon = replace(lexicon, styles=styles, habits=habits * ~lexicon.is_odd_mark)
    shares = works.shares([emphasis_on(genre, settings.emphasis) for genre in genres])
    hiding = np.clip(settings.topic_masking * topical / settings.topic_limit, 0, 1).astype(np.float32)
    crops = Crops(works, lexicon, hiding, settings.masking, settings.nuisances)
    trained = train_encoder(works, crops, shares, lexicon, settings, checkpoint, device, progress)
    return Start(lexicon, works, shares, hiding, *trained)


def _extractor(start: Start, settings: Settings, progress: Progress) -> FeatureExtractor:
    lexicon, works, shares, _, encoder, _ = start
    rng = np.random.default_rng(settings.seed)
    writers = rng.choice(len(shares), 20_000, p=shares)
    samples = Passages.each(list(works.crops(writers, 400, rng)))
    encoder = encoder.quantize(lexicon.styles[samples.symbols[:_RANGED]])
    return FeatureExtractor(
        lexicon=lexicon,
        encoder=encoder,
        head=train_head(works, shares, Blocks.of(works, lexicon, encoder, progress), settings, progress),
        habits=train_habits(works, lexicon, rng, progress),
        registers=Registers.fit(samples, works.genres[writers], lexicon),
        subjects=train_subjects(works, shares, lexicon, settings, progress),
    )


def _transformer_branch(
    start: Start, settings: Settings, checkpoint: Path, device: torch.device, progress: Progress
) -> TransformerBranch:
    lexicon, works, shares, hiding, _, proxies = start
    crops = Crops(works.without_gaps(), lexicon, hiding, settings.transformer_masking, settings.nuisances)
    transformer = train_transformer(
        works, crops, shares, lexicon, proxies, settings, checkpoint, device, progress
    )
    sample, writers = works.sample(shares, settings.transformer_sample, np.random.default_rng(settings.seed))
    blocks = Blocks.of(sample, lexicon, transformer, progress)
    # On so few writers, as many steps as the first head takes would cost 0.01 of AUC on the dev pairs.
    fewer = replace(settings, head_steps=max(settings.head_steps // 4, 20))
    return TransformerBranch(transformer, train_head(sample, shares[writers], blocks, fewer, progress))


def _stage[Part](path: Path, kind: type[Part], make: Callable[[], Part]) -> Part:
    """Make a part unless an earlier run has. It is always read back, so it has its stored precision."""
    if not path.exists():
        made = make()
        with replacing_file(path) as stream:
            stream.write(save(to_arrays(made)))
    return from_arrays(kind, load_file(path))


def _digest(parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(str(part).encode(errors="replace") + b"\0")
    return digest.hexdigest()[:12]
