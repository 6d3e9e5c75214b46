"""Running heads and page numbers: what recurs at the top or the foot of the pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from samehand.files.prose.left_out import SENTENCE_ENDS, LeftOutCounter

KIND = "running heads and page numbers"

# For each page, its lines with their distance from one edge of the page.
Pages = Sequence[Sequence[tuple[float, str]]]

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?i:page|p\.) ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]*"
)
_NUMBERED = re.compile(r"\d{1,4} .{1,60}|.{1,60} \d{1,4}")
_DEEPEST_HEAD = 3  # lines


def running_heads(pages: Pages) -> set[tuple[int, int]]:
    """The page and the line of each running head or page number at one edge."""
    shapes = [[_shape(text) for _, text in page] for page in pages]
    everywhere = Counter(shape for page in shapes for shape in page)
    inward = [sorted(range(len(page)), key=page.__getitem__) for page in pages]
    # On a page that is there twice, every line recurs.
    wording = [tuple(text for _, text in page if not _PAGE_NUMBER.fullmatch(text.strip())) for page in pages]
    copies = Counter(wording)

    found: set[tuple[int, int]] = set()
    open_pages = list(range(len(pages)))
    for depth in range(_DEEPEST_HEAD):
        bands: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for page in open_pages:
            if depth < len(inward[page]):
                line = inward[page][depth]
                bands[round(pages[page][line][0])].append((page, line))
        open_pages = []
        for band in bands.values():
            counts = Counter(shapes[page][line] for page, line in band if copies[wording[page]] == 1)
            # A refrain recurs too, but it does so all over the page.
            heads = {shape for shape, count in counts.items() if count > 1 and 2 * count >= everywhere[shape]}
            is_margin = 2 * sum(counts[shape] for shape in heads) > len(band)
            for page, line in band:
                text = pages[page][line][1].strip()
                is_head = is_margin and (shapes[page][line] in heads or _NUMBERED.fullmatch(text))
                if is_head or _PAGE_NUMBER.fullmatch(text):
                    found.add((page, line))
                    open_pages.append(page)
    return found


def without_running_heads(text: str, counter: LeftOutCounter) -> str:
    """For plain text whose pages end with form feeds."""
    if "\f" not in text:
        return text
    pages = [page.split("\n") for page in text.split("\f")]
    filled = [[at for at, line in enumerate(page) if line.strip()] for page in pages]
    found: set[tuple[int, int]] = set()
    for numbers in (filled, [lines[::-1] for lines in filled]):
        edge = [[(depth, pages[n][at]) for depth, at in enumerate(lines)] for n, lines in enumerate(numbers)]
        found |= {(page, numbers[page][depth]) for page, depth in running_heads(edge)}
    for page, at in found:
        counter.add(KIND, pages[page][at])
        pages[page][at] = ""
    bodies = filter(None, ("\n".join(page).strip() for page in pages))
    return "".join(body + ("\n\n" if body.endswith(SENTENCE_ENDS) else "\n") for body in bodies)


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", " ".join(line.casefold().split()))
