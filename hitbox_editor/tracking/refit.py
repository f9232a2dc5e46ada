"""Refitting the zones whose art was redrawn to their pixels, and flagging what still fits badly."""

from collections.abc import Iterator, Mapping

import numpy as np
import shapely

from hitbox_editor.geometry.mesh import to_image, zone_shape
from hitbox_editor.model import Frame, Vec
from hitbox_editor.tracking.body import Body, Shapes
from hitbox_editor.tracking.locate import Match, Motion
from hitbox_editor.tracking.pixels import Art, Floats, Positions, aabb, corners, within
from hitbox_editor.tracking.rig import Rig
from hitbox_editor.tracking.shapes import Stretch, moved

_COPY, _SAME, _SIMILAR = 0.08, 0.18, 0.3
"""The costs of a rigid match below which its zone is never refitted, is refitted only as a last resort,
and is refitted reluctantly."""

_PRICES = (0.2, 0.13, 0.08, 0.04)
"""The density of its own pixels, relative to the source frame, at which a zone takes in a strip of the
frame. Each is tried in order until the body is covered."""

_AIM, _UNCOVERED = 0.02, 0.045
"""The `Body.excess` at which refitting stops, and above which a frame is flagged."""

_OUTWARD = np.array([-1, -1, 1, 1])


class Refitter:
    """Places the zones and points of a source frame on other frames."""

    def __init__(self, source: Frame, rig: Rig) -> None:
        self.source, self.rig = source, rig
        kinds = sorted({zone.kind for zone in source.zones if not zone.is_empty()})
        self.bodies = {kind: Body(rig.art, _shapes(source, kind), kind) for kind in kinds}
        self.boxes = {zone.name for zone in source.zones if zone.is_box}

    def place(self, target: Frame, art: Art, match: Match, pins: Mapping[int, Vec]) -> tuple[Frame, set[str]]:
        """Returns the target with only the moved zones and points, and the names of the unsure ones."""
        stretches: dict[str, Stretch] = {}
        frame, torn = moved(self.source, target, self.rig, match, stretches, pins)
        if art.is_blank:
            return frame, set(frame.item_names() or [""])
        unsure = self.rig.names(match.unsure)
        for kind, body in self.bodies.items():
            found, fits, best = body.find(art), {}, 3
            for trial in self._refits(body, art, found, match, _shapes(frame, kind)):
                result = moved(self.source, target, self.rig, match, stretches | trial, pins)
                if body.has_grown(shapes := _shapes(result[0], kind)):
                    break
                # The tightest trial of the best grade wins, so zones never swell for nothing.
                grade = int(
                    np.searchsorted([_AIM if trial else _UNCOVERED, _UNCOVERED], body.excess(found, shapes))
                )
                if grade < best:
                    (frame, torn), fits, best = result, trial, grade
                if not grade:
                    break
            stretches |= fits
            shapes = _shapes(frame, kind)
            unsure -= fits.keys()
            unsure |= {
                name for name in shapes if body.is_lost(art, name, shapes[name], by_colour=name in fits)
            }
            if body.has_grown(shapes):
                unsure |= shapes.keys()
            elif body.excess(found, shapes) > _UNCOVERED:
                unsure |= body.beside_uncovered(found, shapes)
        return frame, unsure | torn

    def _refits(
        self, body: Body, art: Art, found: Positions, match: Match, rigid: Shapes
    ) -> Iterator[dict[str, Stretch]]:
        """Yields ever looser refits: of the redrawn boxes, and then also of outlines and the worst match.

        A limb that bends keeps its shape, and so does every zone if the body has changed colour.
        """
        if len(found) * art.step**2 < len(body.positions) * body.art.step**2 / 5:
            return
        index = {name: parts[0] for name in body.held if len(parts := self.rig.parts_of(name)) == 1}
        costs = {name: match.costs[i] for name, i in index.items() if name in self.boxes or match.redrawn[i]}
        changed = [n for n in costs if n in self.boxes and match.redrawn[index[n]] and costs[n] >= _SAME]
        worst = [name for name in costs if costs[name] >= min(_SAME, max(_COPY, *costs.values()))]
        for names, prices in [(changed, _PRICES[:1])] * (changed != worst) + [(worst, _PRICES)]:
            motions = {name: match.motions[index[name]] for name in names}
            similar = {name: motions[name] if costs[name] < _SIMILAR else None for name in names}
            positions, weights = body.assign(art, found, similar, rigid)
            motions |= {n: motions[n].upright() for n in names if n in self.boxes or not similar[n]}
            for price in prices if weights else prices[:1]:
                yield {
                    name: _refit(
                        body, name, motions[name], positions, worth, price, found, bool(similar[name])
                    )
                    for name, worth in weights.items()
                }


def _shapes(frame: Frame, kind: str) -> Shapes:
    zones = (zone for zone in frame.zones if zone.kind == kind and not zone.is_empty())
    return {zone.name: to_image(frame, zone_shape(frame, zone)) for zone in zones}


def _refit(
    body: Body,
    name: str,
    motion: Motion,
    positions: Positions,
    weights: Floats,
    price: float,
    found: Positions,
    is_similar: bool,
) -> Stretch:
    """Returns the stretch that gives a zone the margins around its pixels that it has on the source."""
    held, outline = body.held[name], corners(body.shapes[name])
    old, area = aabb(motion.apply(outline)), len(held) * body.art.step**2
    fill = area / np.prod(aabb(held)[2:] - aabb(held)[:2] + 1)
    margins = old - _best_aabb(motion.apply(held), np.full(len(held), area / len(held)), price * fill)
    change = _best_aabb(positions, weights, price * fill) + margins - old

    def gain(option: tuple[Floats, float]) -> float:
        box = shapely.box(*option[0])
        return float(weights[within(box, positions)].sum() - price * fill * box.area + option[1] * area)

    # A zone that is recognised, or compact like a head, keeps its pose or size unless a change gains much.
    bonus = max(price, _PRICES[1]) if is_similar else price * min(1, 2 * fill**2)
    shifted = old + np.tile(change[:2] + change[2:], 2) / 2
    new = max((old, bonus), (shifted, 0.7 * bonus), (old + change, 0), key=gain)[0]
    limits = aabb(found) + _OUTWARD * np.maximum(_OUTWARD * (aabb(outline) - aabb(body.positions)), 0.5)
    new = new.clip(np.tile(limits[:2], 2), np.tile(limits[2:], 2))
    return Stretch(motion, old, new if (new[2:] - new[:2] >= 2).all() else old)


def _best_aabb(positions: Positions, weights: Floats, price: float) -> Floats:
    """Returns the AABB with about the most weight less `price` a pixel: a maximum subarray on each axis."""
    cells = np.floor([positions.real, positions.imag]).astype(int)
    first = cells.min(axis=1)
    cells -= first[:, None]
    rows = np.bincount(cells[1], weights.clip(0)).cumsum()
    spans = np.array([[0, 0], np.searchsorted(rows, rows[-1] * np.array([0.1, 0.9])) + np.array([0, 1])])
    for axis in (0, 1, 0, 1):
        low, high = spans[1 - axis]
        inside = (cells[1 - axis] >= low) & (cells[1 - axis] < high)
        sums = np.r_[0, (np.bincount(cells[axis], weights * inside) - price * (high - low)).cumsum()]
        end = (sums[1:] - np.minimum.accumulate(sums[:-1])).argmax() + 1
        spans[axis] = sums[:end].argmin(), end
    return np.asarray(spans.T + first, float).ravel()
