"""The ways to cut one axis of an image, and the evidence for each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from hitbox_editor.importers.grid.profile import Floats, Profile

SMALLEST_CELL = 8
_SPECK = 0.01
"""A cell with less than this fraction of the fullest one's art counts as empty."""
_GAPS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 16)
"""The margins and spacings that are tried, in pixels."""


@dataclass(frozen=True, slots=True)
class Cut:
    """One axis of a grid."""

    cell: int
    count: int
    margin: int = 0
    spacing: int = 0

    def starts(self) -> NDArray[np.int64]:
        return self.margin + np.arange(self.count) * (self.cell + self.spacing)


def possible_cuts(profile: Profile, named: set[int]) -> Iterator[Cut]:
    """Yield the uncut axis first, then each cut that loses no art, and those into cells of a `named` size."""
    length = len(profile.art)
    first, last = np.flatnonzero(profile.art)[[0, -1]].tolist()
    smallest = max(SMALLEST_CELL, 4 * profile.zoom)
    yield Cut(length, 1)
    for cell in sorted({*range(smallest, length), *(size for size in named if size < length)}):
        count, spare = divmod(length, cell)
        fills = not spare or (spare == 1 and count > 2)
        padded = count > 1 and first < cell and 0 < count * cell - last <= cell
        if fills or cell in named or (padded and not profile.joints[::cell].any()):
            yield Cut(cell, count)
    for margin, spacing in product(_GAPS, _GAPS):
        if (margin or spacing) and (margin in (0, first, spacing) or spacing == 2 * margin):
            span = length - 2 * margin + spacing
            counts = np.arange(1, span // (smallest + spacing) + 1)
            for count in counts[span % counts == 0].tolist():
                cut = Cut(span // count - spacing, count, margin, spacing)
                # Empty gutters that leave an odd cell are padding, unless the art starts at the margin.
                if (cut.cell % 2 == 0 or count == 1 or margin >= first) and _has_gutters(profile, cut):
                    yield cut


def _has_gutters(profile: Profile, cut: Cut) -> bool:
    """Return whether each column outside the cells is empty, or a copy of the nearest cell's edge."""
    starts = cut.starts()
    if cut.spacing == 2 * cut.margin:
        steps = np.arange(cut.margin)[:, None]
        if profile.copies[starts - steps].all() and profile.copies[starts + cut.cell + steps].all():
            return True
    between = starts[1:] - 1 - np.arange(cut.spacing)[:, None]
    art = profile.art
    return not (art[: cut.margin].any() or art[between].any() or art[starts[-1] + cut.cell :].any())


def cut_evidence(profile: Profile, cut: Cut) -> dict[str, float]:
    """Return what speaks for or against a cut, by the names in `weights.py`. What is left out is 0."""
    starts = cut.starts()
    cells = profile.art[starts[:, None] + np.arange(cut.cell)]
    amounts = cells.sum(axis=1)
    filled = np.flatnonzero(amounts > _SPECK * amounts.max())
    evidence = {
        "cut": float(cut.count > 1),
        "empty cells": 1 - len(filled) / cut.count,
        "spare room": float(starts[-1] + cut.cell + cut.margin < len(profile.art)),
        "multiple of 16": float(cut.cell % 16 == 0),
        "multiple of 10": float(cut.cell % 10 == 0),
        "power of two": float(cut.cell.bit_count() == 1),
        "gutters": float(bool(cut.margin or cut.spacing)),
        "gutter width": math.log1p(cut.margin + cut.spacing),
        "extruded": math.log1p(np.count_nonzero(profile.art[starts - 1])) if cut.margin else 0.0,
    }
    if len(filled) < 2:
        evidence["cut for nothing"] = evidence["cut"]
    else:
        evidence |= _at_the_cuts(profile, cut, cells, filled) | _likeness(profile, cut, cells[filled])
    return evidence


def _at_the_cuts(profile: Profile, cut: Cut, cells: Floats, filled: NDArray[np.intp]) -> dict[str, float]:
    """Return how well the cuts between the first and the last art fall on gaps, waists or seams."""
    starts, many = cut.starts(), math.log(len(filled))
    inner = np.arange(filled[0] + 1, filled[-1] + 1)
    cuts = starts[inner] - cut.spacing // 2
    thickest = cells.max(axis=1)
    crossing = profile.joints[cuts] / np.maximum(1, np.minimum(thickest[inner - 1], thickest[inner]))
    crossing = crossing.clip(0, 1)
    seams = profile.seams[cuts][profile.art[cuts] + profile.art[cuts - 1] > 0]
    anywhere = profile.joints[starts[filled[0]] + 1 : starts[filled[-1]] + cut.cell]
    by_chance = (np.count_nonzero(anywhere == 0) + 1) / (len(anywhere) + 1)
    ledges = float(profile.ledges[cuts].sum())
    usual = profile.ledges.sum() / (cut.cell + cut.spacing)
    return {
        "cells": many,
        "ledges": math.asinh(ledges * math.log((ledges + 1) / (usual + 1)) / 2),
        "holes": 1 - len(filled) / (len(inner) + 1),
        "clear cuts": many * (1 - float(np.sqrt(crossing).mean())),
        "rare gaps": many * -math.log(by_chance) * float((crossing == 0).mean()),
        "seams": math.asinh(2 * float(seams.sum()) / math.sqrt(max(1, len(seams)))),
        "no seam": float(((profile.seams[cuts] < 0.1) * np.sqrt(crossing)).mean()),
    }


def _likeness(profile: Profile, cut: Cut, cells: Floats) -> dict[str, float]:
    """Return how alike the cells that hold art are."""
    pitch = cut.cell + cut.spacing
    near = max(1, pitch // 8)
    centres = cells @ np.arange(cut.cell) / cells.sum(axis=1) / cut.cell
    present = cells > 0
    before, after = present.argmax(axis=1), present[:, ::-1].argmax(axis=1)
    spans, room = cut.cell - before - after, before + after + cut.spacing

    shape, detail = profile.shape_repeat, profile.detail_repeat
    return {
        "centred": float(np.log((room + 2) / (np.abs(before - after) + 2)).mean()),
        "drift": math.sqrt(float(centres.std())),
        "gaps within cells": math.sqrt(float(np.median(1 - present.sum(axis=1) / spans))),
        "shape peak": math.asinh(10 * float(shape[pitch] - (shape[pitch - near] + shape[pitch + near]) / 2)),
        "detail repeats": float(detail[pitch]) * math.log(len(cells)),
        "repeats sooner": max(0.0, float(detail[pitch // 4 : pitch * 3 // 4 + 1].max())),
    }
