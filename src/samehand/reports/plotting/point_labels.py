"""Names beside the points of a scatter plot, placed so that none covers another."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from samehand.array_types import Doubles
from samehand.reports.plotting.labels import LINE, inches, label

_MOST_NAMED = 40
_WRAP, _LONGEST = 26, 72  # characters
_GRID, _POINT, _NEAR = 0.04, 0.1, 0.12  # inches: between places tried; of a point; with no leader line


def name_points(
    axes: Axes,
    size: tuple[float, float],
    places: Doubles,
    names: Sequence[str],
    groups: Sequence[int],
    shades: Sequence[str],
) -> None:
    """`size` is the least that the axes will measure, in inches. With no room, points get group numbers."""
    low, high = np.transpose([axes.get_xlim(), axes.get_ylim()])
    scale, texts = np.array(size) / (high - low), [label(_shortened(name), _WRAP) for name in names]
    found = _free_places((places - low) * scale, texts, size) if len(texts) <= _MOST_NAMED else None
    if found is None:
        axes.set_title("Each text has its group's number")
        for place, group, shade in zip(places, groups, shades, strict=True):
            axes.annotate(str(group), place, (4, 2), textcoords="offset points", color=shade, size=8)
        return
    for place, text, (centre, gap), shade in zip(places, texts, found, shades, strict=True):
        line = {"arrowstyle": "-", "color": shade, "linewidth": 0.4, "shrinkA": 0} if gap > _NEAR else None
        # In the data's units, so that larger axes only move the names further apart.
        name = axes.annotate(
            text, place, centre / scale + low, ha="center", va="center", color=shade, size=8, arrowprops=line
        )
        name.set_in_layout(False)


def _free_places(
    points: Doubles, texts: Sequence[str], size: tuple[float, float]
) -> list[tuple[Doubles, float]] | None:
    """Greedily, the free centre nearest to each text's point, and the gap between the two."""
    grid = np.stack(np.meshgrid(*(np.arange(0, side, _GRID) for side in size)), -1).reshape(-1, 2)
    taken, found = [(point, np.full(2, _POINT / 2)) for point in points], []
    for point, text in zip(points, texts, strict=True):
        half = np.array([0.9 * inches([text]), 0.9 * LINE * (text.count("\n") + 1)]) / 2
        free = grid[((grid >= half) & (grid <= size - half)).all(1)]
        for centre, other in taken:
            free = free[(np.abs(free - centre) >= half + other).any(1)]
        if not len(free):
            return None
        gaps = np.hypot(*np.maximum(np.abs(free - point) - half, 0).T)
        best = int((gaps + 0.2 * np.hypot(*(free - point).T)).argmin())
        taken.append((free[best], half))
        found.append((free[best], float(gaps[best])))
    return found


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST else f"{name[: _LONGEST // 2]}…{name[1 - _LONGEST // 2 :]}"
