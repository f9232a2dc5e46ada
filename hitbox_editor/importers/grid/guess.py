"""Guessing how a sheet is cut, from the gaps between its sprites or the seams between its tiles."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hitbox_editor.importers.base import Grid
from hitbox_editor.importers.grid.cells import grid_cells, grid_shape
from hitbox_editor.runtime.reading.limits import MAX_FRAMES

_Mask = NDArray[np.bool_]

_SMALLEST_CELL = 8
_GAPS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 16)
"""The margins and spacings that are tried, in pixels."""
_FAINT_ALPHA = 16
"""Glows and shadows below this may run from one cell into the next."""
_TOUCH_SHARE = 0.12
"""Sprites may touch along this share of their usual thickness and still be told apart."""
_LONGEST_CELL = 4
"""A cell is at most this many times as long as it is wide."""
_LEAST_ART_SHARE = 0.25
"""Most cells have at least this share of the art of a full one; less is a spark beside one sprite."""
_LEAST_OVERLAP = 0.4
"""Intersection over union, at which two cells may be frames of one sprite."""
_WAIST_SHARE = 0.45
"""Where two sprites touch, the art is at most this share as thick as in the thinner of them."""
_MANY_TILES = 60
_SEAM_CONTRAST = 1.25
"""How much more colours change at most seams than at most other places."""
_SEAM_LEAD = 1.15
"""How much more colours change at the seams, on average, than at any other column of the tiles."""


@dataclass(frozen=True, slots=True)
class _Cut:
    """A way to cut one axis."""

    cell: int
    strips: int
    """Those that hold art, less those left empty between them."""
    cost: float
    """How unlikely it is, among the cuts with as many strips."""


def guess_grid(image: Image.Image) -> Grid | None:
    """The likeliest grid, or None for what looks like a single sprite.

    Transparent padding can belong to the cell or to the spacing; round cell sizes are preferred.
    """
    if max(image.size) < 2 * _SMALLEST_CELL:
        return None
    if image.mode != "RGBA":
        image = image.convert("RGBA")
    mask = _art_mask(image)
    if not mask.any():
        return None
    pair = None
    for touch in (0.0, _TOUCH_SHARE):
        grid = _from_gaps(mask, touch)
        if grid is not None and _is_sheet(mask, grid, strict=touch > 0):
            if len(grid_cells(image.size, grid)) > 2:
                return grid
            pair = pair or grid
    return _from_seams(image, mask) or pair


def _art_mask(image: Image.Image) -> _Mask:
    """What is not transparent or, in an opaque image, not the colour of the corner."""
    mask: _Mask = np.asarray(image.getchannel("A")) >= _FAINT_ALPHA
    if mask.all():
        mask = np.zeros_like(mask)
        for name in "RGB":
            channel = np.asarray(image.getchannel(name))
            mask |= channel != channel[0, 0]
    return mask


def _from_gaps(mask: _Mask, touch: float) -> Grid | None:
    height, width = mask.shape
    runs_x, runs_y = _runs(mask, touch), _runs(mask.T, touch)
    options = []
    for margin in _GAPS:
        for spacing in _GAPS:
            across = _best(_cuts(runs_x, width, margin, spacing))
            down = _best(_cuts(runs_y, height, margin, spacing))
            gaps = 0.6 * (margin + spacing) + (1 if margin or spacing else 0)
            for x in across:
                for y in down:
                    cost = x.cost + y.cost + gaps + (0 if x.cell == y.cell else 0.5)
                    options.append((-x.strips * y.strips, cost, x.cell, y.cell, margin, spacing))
    if not options:
        return None
    *_, cell_x, cell_y, margin, spacing = min(options)
    return Grid((cell_x, cell_y), (margin, margin), (spacing, spacing))


def _runs(mask: _Mask, touch: float) -> NDArray[np.int64]:
    """The first and last column of each stretch of art that no cut may pass through."""
    filled = mask.any(axis=0)
    joints = np.count_nonzero(mask[:, 1:] & mask[:, :-1], axis=0)
    thickness = float(np.median(joints[joints > 0])) if joints.any() else 0.0
    joined = joints > touch * thickness
    starts = np.flatnonzero(filled & ~np.concatenate(([False], joined)))
    ends = np.flatnonzero(filled & ~np.concatenate((joined, [False])))
    return np.stack((starts, ends))


def _cuts(runs: NDArray[np.int64], length: int, margin: int, spacing: int) -> Iterator[_Cut]:
    starts, ends = runs - margin
    span = length - 2 * margin + spacing
    if starts[0] < 0:
        return
    least = max(_SMALLEST_CELL, int((ends - starts).max()) + 1) + spacing
    pitches = np.arange(least, span + 1)
    # Only a sheet with no gaps is taken to have room to spare at its end, as when padded to a power of two.
    spare = (pitches * 2 <= span) if margin == spacing == 0 else False
    for pitch in pitches[(span % pitches == 0) | spare].tolist():
        cell, strip = pitch - spacing, starts // pitch
        last = int(strip[-1])
        if (last + 1) * pitch > span or (ends - strip * pitch >= cell).any():
            continue
        first = np.flatnonzero(np.diff(strip, prepend=-1))
        centres = (starts[first] + np.maximum.reduceat(ends, first)) / 2 - strip[first] * pitch
        roundness = 0 if cell % 16 == 0 else 0.3 if cell % 8 == 0 else 1 if not (cell % 4 and cell % 5) else 2
        unused = 2.0 if span % pitch else 1.0 if (last + 1) * pitch < span else 0.0
        drift = 20 * float(centres.std()) / cell
        yield _Cut(cell, max(1, 2 * len(first) - last - 1), roundness + unused + drift)


def _best(cuts: Iterator[_Cut]) -> list[_Cut]:
    return sorted(cuts, key=lambda cut: (-cut.strips, cut.cost))[:4]


def _is_sheet(mask: _Mask, grid: Grid, *, strict: bool) -> bool:
    """Whether the cells hold frames, rather than the loose parts of one sprite."""
    size = (mask.shape[1], mask.shape[0])
    columns, rows = grid_shape(size, grid)
    if columns * rows > MAX_FRAMES or max(grid.cell) > _LONGEST_CELL * min(grid.cell):
        return False
    cells = [mask[y : y + height, x : x + width] for x, y, width, height in grid_cells(size, grid)]
    amounts = np.array([amount for cell in cells if (amount := np.count_nonzero(cell))])
    if len(amounts) < 2 or np.median(amounts) < _LEAST_ART_SHARE * amounts.max():
        return False
    if len(amounts) >= (6 if strict else 4):
        return True
    # So few count only if they fill the image and have much the same shape.
    if any((size[i] - 2 * grid.margin[i] - grid.cell[i]) % (grid.cell[i] + grid.spacing[i]) for i in (0, 1)):
        return False
    first, *others = (cell for cell in cells if cell.any())
    overlap = min(np.count_nonzero(first & other) / np.count_nonzero(first | other) for other in others)
    if len(amounts) == 2:
        # A pair of boots is cropped tight, where two frames have room around them.
        tight = all(edge.any() for edge in (mask[0], mask[-1], mask[:, 0], mask[:, -1]))
        if len(cells) > 2 or (tight and grid.cell[0] != grid.cell[1]):
            return False
    return bool(overlap >= _LEAST_OVERLAP)


def _from_seams(image: Image.Image, mask: _Mask) -> Grid | None:
    """Square cells whose art meets: at each cut it narrows to a waist, or changes in colour."""
    across, down = np.zeros(image.width - 1), np.zeros(image.height - 1)
    for name in "RGB":
        channel = np.asarray(image.getchannel(name)) * mask
        across, down = across + _changes(channel), down + _changes(channel.T)
    axes = [
        (change, np.count_nonzero(m[:, 1:] & m[:, :-1], axis=0))
        for change, m in ((across, mask), (down, mask.T))
    ]
    for cell in range(_SMALLEST_CELL, min(image.size) + 1):
        count = (image.width // cell) * (image.height // cell)
        if image.width % cell or image.height % cell or not 3 <= count <= MAX_FRAMES:
            continue
        if all(_has_seams(change, joints, cell, count) for change, joints in axes):
            return Grid((cell, cell))
    return None


def _changes(channel: NDArray[np.uint8]) -> NDArray[np.float64]:
    """The mean change from each column to the next."""
    left, right = channel[:, :-1], channel[:, 1:]
    return np.asarray((np.maximum(left, right) - np.minimum(left, right)).mean(axis=0))


def _has_seams(change: NDArray[np.float64], joints: NDArray[np.int64], cell: int, count: int) -> bool:
    cuts = np.s_[cell - 1 :: cell]
    if not len(change[cuts]):
        return True
    others = np.delete(change, cuts)
    # Enlarged pixel art changes only on a grid too. Columns that repeat the one before say nothing.
    if not others.any() and count > _MANY_TILES:
        return False
    others = others[others > 0] if others.any() else others
    usual = float(np.quantile(others, 0.75))
    widest = np.maximum.reduceat(joints, np.arange(0, len(joints), cell))
    beside = np.minimum(widest[:-1], widest[1:])
    waists = (joints[cuts] <= _WAIST_SHARE * beside) & (beside > 0)
    seams = (change[cuts] > _SEAM_CONTRAST * usual) & (count >= 6)
    if (waists | seams).mean() >= 0.9:
        return True
    # In a large tileset many tiles are made to join, and the seams show only on average.
    on_average = (
        change[cuts].mean() > _SEAM_CONTRAST * others.mean() and (change[cuts] > others.mean()).mean() > 0.7
    )
    # Where half of them join, the seams still stand out from every other column of the tiles.
    by_column = np.append(change, change[cuts].mean()).reshape(-1, cell).mean(axis=0)
    weakest = (
        min(np.median(change[cuts]), change[cuts][::2].mean(), change[cuts][1::2].mean())
        if len(waists) > 1
        else 0
    )
    stands_out = (
        cell >= 2 * _SMALLEST_CELL
        and by_column[-1] > _SEAM_LEAD * by_column[:-1].max()
        and weakest > others.mean()
    )
    return bool((on_average or stands_out) and count > _MANY_TILES and len(waists) >= 7)
