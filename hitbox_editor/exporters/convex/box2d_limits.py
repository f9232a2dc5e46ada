"""The limits of the Box2D family. Past them an engine aborts, or replaces a piece with a 2 m box."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hitbox_editor.exporters.base import Option, Options
from hitbox_editor.exporters.convex.pieces import Pieces, centre_of, zone_pieces
from hitbox_editor.exporters.convex.repair import NEGLIGIBLE, Limits
from hitbox_editor.exporters.options import is_sensor
from hitbox_editor.geometry.plane import signed_area
from hitbox_editor.model import Frame, Vec, Zone
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import brief

TOLERANCE = Option(
    "tolerance",
    "Tolerance (px)",
    "number",
    1.0,
    "How many pixels an outline may move to repair a piece that is too small for the engine.",
)

_AREA_FRACTION = 1e-6
"""Box2D 2.3 sums a piece's area in 32-bit floats from the body's origin, erring by up to half of this."""

_MIN_GYRATION = 2e-6
"""A body's squared radius of gyration, as a fraction of its squared distance from its origin. Box2D finds
the first by subtracting the second from their sum, in 32-bit floats, and aborts if the result is zero."""

_Mass = tuple[float, Vec, float]
"""An area, its centre, and its squared radius of gyration."""


@dataclass(frozen=True, slots=True)
class Engine:
    """The limits of one engine, in metres, with a little room for rounding."""

    spacing: float
    height: float
    circles_as_polygons: bool = False

    def pieces(self, frame: Frame, zone: Zone, options: Options) -> Pieces:
        metre = options["pixels_per_metre"]
        limits = Limits(self.spacing * metre, self.height * metre, _AREA_FRACTION)
        return zone_pieces(frame, zone, limits, circles=self.circles_as_polygons)

    def review(self, frame: Frame, options: Options) -> list[Problem]:
        problems = []
        zones = [(zone, self.pieces(frame, zone, options)) for zone in frame.zones if not zone.is_empty()]
        for zone, pieces in zones:
            if pieces.moved > min(NEGLIGIBLE, options["tolerance"]):
                problems.append(_repair_problem(zone, pieces, options))
        # As in the loaders, sensors weigh nothing unless there is nothing else.
        weighted = [
            each for each in zones if "sensors" not in options or not is_sensor(each[0], options)
        ] or zones
        masses = {zone.name: list(self._masses(zone, pieces)) for zone, pieces in weighted}
        is_fatal = _loses_inertia(mass for own in masses.values() for mass in own)
        for name, own in masses.items():
            if _loses_inertia(own) or (is_fatal and own):
                outcome = (
                    "would abort the engine" if is_fatal else "would abort the engine on a body of its own"
                )
                message = f"zone {brief(name)} is so small and so far from the origin that it {outcome}"
                position = centre_of(centre for _, centre, _ in own)
                problems.append(
                    Problem(
                        "error" if is_fatal else "warning", "far-piece", message, zone=name, position=position
                    )
                )
        return problems

    def _masses(self, zone: Zone, pieces: Pieces) -> Iterator[_Mass]:
        for ring in pieces.rings:
            for a, b, c in ((ring[0], ring[i], ring[i + 1]) for i in range(1, len(ring) - 1)):
                sides = math.dist(a, b) ** 2 + math.dist(b, c) ** 2 + math.dist(c, a) ** 2
                yield signed_area(a, b, c), ((a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3), sides / 36
        for x, y, radius in () if self.circles_as_polygons else zone.circles:
            yield math.pi * radius**2, (x, y), radius**2 / 2


def _repair_problem(zone: Zone, pieces: Pieces, options: Options) -> Problem:
    fault = (
        f"zone {brief(zone.name)} has a piece too thin or small for the engine "
        f"at {options['pixels_per_metre']:g} px per metre"
    )
    moved = f"{math.ceil(pieces.moved * 100) / 100:g} px"
    if pieces.moved <= options["tolerance"]:
        return Problem(
            "warning",
            "mended",  # A released code.
            f"{fault}; export repairs it within {moved}",
            zone=zone.name,
            position=pieces.moved_at,
        )
    message = (
        f"{fault}; repairing would move it {moved}, more than the tolerance of {options['tolerance']:g} px"
    )
    return Problem("error", "unfit-piece", message, zone=zone.name, position=pieces.moved_at)


def _loses_inertia(masses: Iterable[_Mass]) -> bool:
    """Return whether 32-bit rounding could reduce the inertia of a body with these masses to zero."""
    parts = list(masses)
    total = sum(area for area, _, _ in parts)
    if not total:
        return False
    centre = tuple(sum(area * at[axis] for area, at, _ in parts) / total for axis in (0, 1))
    gyration = sum(area * (own + math.dist(at, centre) ** 2) for area, at, own in parts) / total
    return gyration < _MIN_GYRATION * math.hypot(*centre) ** 2
