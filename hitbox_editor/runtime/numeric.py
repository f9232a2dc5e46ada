"""The runtime's tolerances, exact right angles, and validation of the numbers that a game passes in."""

from collections.abc import Iterable, Sequence
from math import cos, isfinite, pi, sin
from typing import Any

from .errors import HitboxError, UnknownKindWarning, brief, warn_caller

Vec = tuple[float, float]
AABB = tuple[float, float, float, float]
"""An axis-aligned bounding box (AABB): x0, y0, x1, y1, with x0 <= x1 and y0 <= y1."""
Kinds = str | Iterable[str] | None

EPSILON = 1e-7
"""World units. Shapes this close are touching: invisible in pixels or metres, and well above the rounding
of positions up to ten million."""

SKIN = 2 * EPSILON
"""World units. Just more than touching: the gap that `contact` leaves, the margin of a culling test, and the
distance within which two hits tie."""

FLUSH = 10 * EPSILON
"""World units. Points this close along a normal lie on one flat face, even on a body left SKIN away."""

STOP_GAP = EPSILON / 2
"""World units. The gap at which a sweep stops a body: touching, with room for error on either side."""

SLOP = EPSILON / 4
"""World units. How far a search may miss the gap that it aims for; STOP_GAP plus or minus this touches."""

ROUNDING = EPSILON / 50
"""World units. The spacing of floats at ten million: a smaller difference says nothing about the shapes."""

MAX_COORDINATE = 1e9
"""Magnitude of a position, size, radius, angle or scale in a file."""

KNOWN_KINDS = {"solid", "hurt", "hit", "push", "sensor", "muzzle"}
"""The kinds that the editor offers, to which each frame adds those of its zones and points."""

RADIANS = pi / 180

_QUARTERS = {0.0: (1.0, 0.0), 90.0: (0.0, 1.0), 180.0: (-1.0, 0.0), 270.0: (0.0, -1.0), 360.0: (1.0, 0.0)}


def cos_sin(degrees: float) -> Vec:
    """The cosine and sine of an angle, exact at multiples of 90."""
    degrees %= 360.0
    return _QUARTERS.get(degrees) or (cos(degrees * RADIANS), sin(degrees * RADIANS))


def wrap(degrees: float) -> float:
    """The equivalent angle above -180 and up to 180."""
    if -180.0 < degrees <= 180.0:
        return degrees + 0.0
    degrees %= 360.0
    return degrees - 360.0 if degrees > 180.0 else degrees


def finite(value: Any, name: str) -> float:
    """`value` as a float. Raises HitboxError for NaN, infinity and anything that is not a number."""
    try:
        if isfinite(value):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise HitboxError(f"{name} must be a finite number, not {brief(value)}")


def bounded(value: Any, name: str) -> float:
    """`value` as a float within MAX_COORDINATE of zero. Raises HitboxError otherwise."""
    number = finite(value, name)
    if abs(number) > MAX_COORDINATE:
        raise HitboxError(f"{name} must be within {MAX_COORDINATE:,.0f} of zero, not {brief(value)}")
    return number


def positive(value: Any, name: str) -> float:
    """`value` as a size or scale. Raises HitboxError for zero or less."""
    number = bounded(value, name)
    if number < 1 / MAX_COORDINATE:
        raise HitboxError(f"{name} must be above zero (at least {1 / MAX_COORDINATE:g}), not {brief(value)}")
    return number


def vector(value: Any, name: str) -> Vec:
    """`value` as a finite (x, y). Raises HitboxError otherwise."""
    try:
        x, y = value
    except (TypeError, ValueError):
        raise HitboxError(f"{name} must be a pair of numbers, not {brief(value)}") from None
    return finite(x, name), finite(y, name)


def all_finite(values: Sequence[float]) -> bool:
    """Whether no value is NaN or infinite. The sum settles it quickly, unless it overflows."""
    return isfinite(sum(values)) or all(map(isfinite, values))


def kind_set(kinds: Kinds) -> frozenset[str] | None:
    """A `kinds=` argument as a set; None stands for every kind. Warns of a kind that is not known."""
    if kinds is None:
        return None
    try:
        found = frozenset((kinds,) if isinstance(kinds, str) else kinds)
        if found <= KNOWN_KINDS:
            return found
        "".join(found)  # the quickest check that all are text
    except TypeError:
        raise HitboxError(f"kinds must be a kind or several, as text, not {brief(kinds)}") from None
    from difflib import get_close_matches

    unknown = min(found - KNOWN_KINDS)
    nearest = brief(get_close_matches(unknown, KNOWN_KINDS, 8, 0.0), 200)
    warn_caller(UnknownKindWarning(f"no hitbox has the kind {brief(unknown)}; the nearest are {nearest}"))
    return found


def aabb_of(points: Iterable[Vec], margin: float = 0.0) -> AABB:
    """The AABB of at least one point, grown by `margin`."""
    xs, ys = zip(*points, strict=True)
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin
