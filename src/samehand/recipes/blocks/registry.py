"""Blocks by name."""

from collections.abc import Callable, Iterable
from functools import partial

from samehand.errors import SamehandError
from samehand.files.escaping import quoted
from samehand.recipes.blocks import semantic, surface, tfidf
from samehand.recipes.blocks.block import Block
from samehand.recipes.blocks.counts import COUNTED, Counts

BLOCKS: dict[str, Callable[[], Block]] = {
    "overlap": surface.Overlap,
    "lengths": surface.Lengths,
    "averages": surface.Averages,
    "style": surface.Style,
    "tfidf": tfidf.WordDistances,
    "char-cosine": tfidf.CharacterCosine,
    "char-products": tfidf.CharacterProducts,
    "lemmas": tfidf.Lemmas,
    "embedding-cosine": semantic.Cosine,
    "embedding-similarities": semantic.Similarities,
    "embedding-difference": semantic.Difference,
    "embedding-product": semantic.Product,
    **{kind: partial(Counts, kind) for kind in COUNTED},
    **{f"{kind}:raw": partial(Counts, kind, per_word=False) for kind in COUNTED},
}


def make_blocks(blocks: Iterable[str | Block], encoder: str, device: str) -> list[Block]:
    made = []
    for block in blocks:
        if not isinstance(block, Block):
            if block not in BLOCKS:
                raise SamehandError(
                    f"There is no block {quoted(str(block))}.\nChoose from: {', '.join(BLOCKS)}."
                )
            block = BLOCKS[block]()
            if "encoder" in block.get_params():
                block.set_params(encoder=encoder, device=device)
        made.append(block)
    return made
