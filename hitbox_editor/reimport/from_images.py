"""Pairing the frames of a document that records no source with the cells of its images."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from hitbox_editor.art.frames import frame_hash, parse_art_hash
from hitbox_editor.art.images import read_picture
from hitbox_editor.importers import Grid, grid_cells
from hitbox_editor.model import Document, Frame, blank_frame
from hitbox_editor.model.names import unique_name
from hitbox_editor.reimport.frame_art import FrameArt, recorded_art
from hitbox_editor.reimport.match import match_frames
from hitbox_editor.reimport.merge import Pairing, Row
from hitbox_editor.reimport.retouched import retouch_distance
from hitbox_editor.reimport.scale import is_exactly_scaled, scale_factors
from hitbox_editor.runtime.errors import HitboxError

_FACTORS = tuple(Fraction(n) ** sign for n in (2, 3, 4, 5, 6, 8) for sign in (1, -1))
_SAMPLES = 4


class Cells:
    """The art that lies where a document's frames were. An image that cannot be read adds to `errors`."""

    def __init__(self, document: Document, errors: list[str]) -> None:
        sheets: dict[Path, list[FrameArt]] = {}
        for frame in document.frames:
            if frame.image is not None:
                sheets.setdefault(frame.image, []).append(recorded_art(frame))
        self._by_name: dict[str, FrameArt] = {}
        for old in sheets.values():
            try:
                self._by_name |= {cell.frame.name: cell for cell in _read_cells(old)}
            except HitboxError as error:
                errors.append(str(error))

    @cached_property
    def _spare(self) -> list[FrameArt]:
        return list(_spare_cells(list(self._by_name.values())))

    def pair(self, document: Document) -> Pairing:
        """Pairs frames with cells, in the cells' order, so that a frame's index still names its cell."""
        frames, count = document.frames, len(document.frames)
        slots = [index for index, frame in enumerate(frames) if frame.image and frame.name in self._by_name]
        own = slots + [index for index, frame in enumerate(frames) if frame.gone and not frame.image]
        cells = [self._by_name[frames[index].name] for index in slots]
        new, matches = self._match([recorded_art(frames[index]) for index in own], cells)
        origins = {target: own[index] for index, target in matches.items()}
        names = {frame.name for frame in frames}
        rows: dict[int, Row] = {}
        for target, cell in enumerate(new):
            position = slots[target] if target < len(slots) else count + target
            if target in origins:
                rows[position] = (origins[target], target)
                if (name := frames[origins[target]].name) != cell.frame.name:
                    new[target] = FrameArt(replace(cell.frame, name=name), cell.seen)
            elif target < len(slots) and cell.digest:
                names.add(name := unique_name(cell.frame.name, names))
                added = replace(cell.frame, name=name, origin=frames[position].origin)
                added = replace(added, background=added.transparent and frames[position].background)
                new[target], rows[position] = FrameArt(added, cell.seen), (None, target)
        relocated = {i for i in slots if rows.get(i, (None,))[0] != i and frames[i].is_annotated()}
        untouched = set(range(count)).difference(slots)
        for index in set(range(count)).difference(origins.values()):
            stays = index in untouched and not (frames[index].gone and len(new) > len(slots))
            rows[index if stays else count + len(new) + index] = (index, None)
        return Pairing(new, [rows[position] for position in sorted(rows)], untouched, relocated=relocated)

    def _match(self, old: list[FrameArt], cells: list[FrameArt]) -> tuple[list[FrameArt], dict[int, int]]:
        """Returns the cells plus any spare ones that art has moved to, and each old frame's index in them.

        `old` has a frame for each cell, and then the `gone` frames. One whose art is not found has no index.
        """
        changed = [i for i in range(len(old)) if i >= len(cells) or old[i].digest != cells[i].digest]
        lost = {old[index].digest for index in changed} - {None}
        spare = [cell for cell in self._spare if cell.digest in lost] if lost else []
        if lost and self._spare and self._spare[0] not in spare and _has_moved_on(old, cells, self._spare[0]):
            spare.insert(0, self._spare[0])
        if not spare and not any(cells[index].digest in lost for index in changed if index < len(cells)):
            return cells, {index: index for index in range(len(cells))}
        matches = match_frames(old, cells + spare)
        # A frame that is not annotated has no digest to be found by, and takes a cell that was left.
        taken = set(matches.values())
        left = [index for index, cell in enumerate(cells) if index not in taken and cell.digest]
        bare = [i for i in range(len(cells)) if i not in matches and not old[i].frame.is_annotated()]
        return cells + spare, matches | dict(zip(bare, left, strict=False))


def _has_moved_on(old: Sequence[FrameArt], cells: Sequence[FrameArt], spare: FrameArt) -> bool:
    """Returns whether the last frame's art was retouched and now lies in the spare cell, not in its own."""
    last = old[len(cells) - 1]
    moved = retouch_distance(last, spare) if last.fitted_shape and last.digest != cells[-1].digest else None
    stayed = retouch_distance(last, cells[-1])
    return moved is not None and (stayed is None or moved < stayed)


def _read_cells(old: Sequence[FrameArt]) -> list[FrameArt]:
    """Returns the cells of these frames of one image, scaled if the image was. Raises `HitboxError`."""
    cells = [_cell(art.frame) for art in old]
    wanted = {art.digest for art in old} - {None}
    if not all(art.frame.region for art in old) or any(cell.digest in wanted for cell in cells):
        return cells
    factor = _sheet_factor(old)
    return cells if factor is None else [_scaled_cell(art.frame, factor) for art in old]


def _cell(frame: Frame) -> FrameArt:
    assert frame.image is not None
    size = read_picture(frame.image).size if frame.is_whole_image() else frame.size
    cell = blank_frame(frame.name, size).with_art_of(frame)
    if frame.has_own_key() and not FrameArt(unkeyed := replace(cell, transparent=None), None).takes_a_key():
        cell = unkeyed
    return FrameArt(cell, parse_art_hash(frame_hash(cell)))


def _scaled_cell(frame: Frame, factor: Fraction) -> FrameArt:
    assert frame.region is not None
    x, y, width, height = (int(value * factor) for value in frame.region)
    offset = frame.trim_offset and (int(frame.trim_offset[0] * factor), int(frame.trim_offset[1] * factor))
    size = (int(frame.size[0] * factor), int(frame.size[1] * factor))
    return _cell(replace(frame, size=size, region=(x, y, width, height), trim_offset=offset))


def _sheet_factor(old: Sequence[FrameArt]) -> Fraction | None:
    """Returns the factor by which the image of these frames has been scaled, if it has."""
    frames = [art.frame for art in old]
    assert frames[0].image is not None
    size = read_picture(frames[0].image).size
    regions = [frame.region for frame in frames if frame.region]
    extent = [max(region[axis] + region[axis + 2] for region in regions) for axis in (0, 1)]
    numbers = {
        n for frame in frames for n in (*(frame.region or ()), *frame.size, *(frame.trim_offset or ()))
    }
    samples = [art for art in old if art.fitted][:_SAMPLES]
    for factor in _FACTORS:
        needed = (int(extent[0] * factor), int(extent[1] * factor))
        if needed[0] > size[0] or needed[1] > size[1] or any(n % factor.denominator for n in numbers):
            continue
        if needed == size:
            if any(scale_factors([(art, _scaled_cell(art.frame, factor)) for art in old])):
                return factor
        elif any(is_exactly_scaled(k.fitted, k.frame.size, _scaled_cell(k.frame, factor)) for k in samples):
            return factor
    return None


def _spare_cells(cells: Sequence[FrameArt]) -> Iterator[FrameArt]:
    """Yields the cells that no frame uses, on each image whose frames lie on a grid."""
    sheets: dict[Path, list[Frame]] = {}
    for cell in cells:
        if cell.frame.image and cell.frame.region:
            sheets.setdefault(cell.frame.image, []).append(cell.frame)
    for image, frames in sheets.items():
        used = {frame.region for frame in frames if frame.region}
        first = frames[0]
        if any(not f.is_stored_upright() or f.trim_offset or f.size != first.size for f in frames):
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
