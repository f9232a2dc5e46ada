"""Finding the frames of a document that has no record of its source, on its images as they are now."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from hitbox_editor.art.frames import NO_ART, frame_hash, parse_art_hash
from hitbox_editor.art.images import read_picture
from hitbox_editor.importers import Grid, grid_cells
from hitbox_editor.model import Frame, blank_frame
from hitbox_editor.reimport.match import Known, match_frames
from hitbox_editor.reimport.scale import is_exactly_scaled, scaled_by
from hitbox_editor.runtime.errors import HitboxError

_FACTORS = tuple(Fraction(n) ** sign for n in (2, 3, 4, 5, 6, 8) for sign in (1, -1))
_SAMPLES = 4


def cells_now(old: Sequence[Known]) -> list[Known]:
    """What lies where these frames of one image were, or where they are if it has been scaled.

    Raises `HitboxError` if the image cannot be read.
    """
    cells = [_cell(known.frame) for known in old]
    wanted = {known.fitted.digest for known in old if known.fitted and known.fitted != NO_ART}
    if not all(known.frame.region for known in old) or any(c.seen and c.seen.digest in wanted for c in cells):
        return cells
    factor = _sheet_factor(old)
    return cells if factor is None else [_cell(_scaled_place(known.frame, factor)) for known in old]


def rearranged(old: Sequence[Known], cells: Sequence[Known]) -> tuple[list[Known], dict[int, int]]:
    """The cells with any further ones that art has moved to, and the index among them of each old frame.

    `old` has a frame for each cell, and then those that have gone. One whose art has gone has no index.
    """
    in_place = {index: index for index in range(len(cells))}
    astray = [i for i in range(len(old)) if i >= len(cells) or _digest(old[i]) != _digest(cells[i])]
    lost = {_digest(old[index]) for index in astray} - {None}
    if not lost:
        return list(cells), in_place
    spare = [cell for cell in _spare_cells(cells) if _digest(cell) in lost]
    if not spare and not any(_digest(cells[index]) in lost for index in astray if index < len(cells)):
        return list(cells), in_place
    new = [*cells, *spare]
    matches = match_frames(old, new)
    # A frame with no work has no digest to be found by, and takes a cell that was left.
    taken = set(matches.values())
    left = [index for index in range(len(cells)) if index not in taken and _digest(cells[index])]
    bare = [
        index for index in range(len(cells)) if index not in matches and not old[index].frame.is_annotated()
    ]
    return new, matches | dict(zip(bare, left, strict=False))


def _digest(known: Known) -> str | None:
    return known.seen.digest if known.seen and known.seen != NO_ART else None


def _cell(frame: Frame) -> Known:
    assert frame.image is not None
    whole = frame.region is None and frame.trim_offset is None and not frame.rotated
    cell = replace(
        blank_frame(frame.name, read_picture(frame.image).size if whole else frame.size, frame.image),
        region=frame.region,
        rotated=frame.rotated,
        trim_offset=frame.trim_offset,
        image_frame=frame.image_frame,
        transparent=frame.transparent,
    )
    return Known(cell, parse_art_hash(frame_hash(cell)))


def _scaled_place(frame: Frame, factor: Fraction) -> Frame:
    assert frame.region is not None
    x, y, width, height = (int(value * factor) for value in frame.region)
    offset = frame.trim_offset and (int(frame.trim_offset[0] * factor), int(frame.trim_offset[1] * factor))
    size = (int(frame.size[0] * factor), int(frame.size[1] * factor))
    return replace(frame, size=size, region=(x, y, width, height), trim_offset=offset)


def _sheet_factor(old: Sequence[Known]) -> Fraction | None:
    frames = [known.frame for known in old]
    assert frames[0].image is not None
    size = read_picture(frames[0].image).size
    regions = [frame.region for frame in frames if frame.region]
    extent = [max(region[axis] + region[axis + 2] for region in regions) for axis in (0, 1)]
    numbers = {
        n for frame in frames for n in (*(frame.region or ()), *frame.size, *(frame.trim_offset or ()))
    }
    samples = [known for known in old if known.fitted][:_SAMPLES]
    for factor in _FACTORS:
        reach = (int(extent[0] * factor), int(extent[1] * factor))
        if reach[0] > size[0] or reach[1] > size[1] or any(n % factor.denominator for n in numbers):
            continue
        if reach == size:
            if any(scaled_by([(known, _cell(_scaled_place(known.frame, factor))) for known in old])):
                return factor
        elif any(is_exactly_scaled(k.fitted, k.frame.size, _scaled_place(k.frame, factor)) for k in samples):
            return factor
    return None


def _spare_cells(cells: Sequence[Known]) -> Iterator[Known]:
    """On each image whose frames lie on a grid, the cells that no frame has."""
    sheets: dict[Path, list[Frame]] = {}
    for cell in cells:
        if cell.frame.image and cell.frame.region:
            sheets.setdefault(cell.frame.image, []).append(cell.frame)
    for image, frames in sheets.items():
        used = {frame.region for frame in frames if frame.region}
        first = frames[0]
        if any(frame.rotated or frame.trim_offset or frame.size != first.size for frame in frames):
            continue
        margin, spacing = [], []
        for axis in (0, 1):
            starts = sorted({region[axis] for region in used})
            pitch = max(first.size[axis], min((b - a for a, b in pairwise(starts)), default=0))
            margin.append(starts[0] % pitch)
            spacing.append(pitch - first.size[axis])
        grid = Grid(first.size, (margin[0], margin[1]), (spacing[0], spacing[1]))
        try:
            for number, region in enumerate(grid_cells(read_picture(image).size, grid)):
                if region not in used:
                    yield _cell(replace(first, name=f"{image.stem}_{number}", region=region))
        except HitboxError:
            continue
