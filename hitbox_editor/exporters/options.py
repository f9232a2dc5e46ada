"""Checking the options of an export, and those that several formats share."""

from collections.abc import Sequence
from typing import Any

from hitbox_editor.exporters.base import Exporter, Option, Options
from hitbox_editor.model import Document, Zone
from hitbox_editor.runtime.errors import HitboxError, brief

SMALLEST_FACTOR, LARGEST_FACTOR = 1e-6, 1e6
"""The range of a scale, or of pixels per unit: wide, but not so wide that positions lose precision."""

Y_DOWN = Option(
    "y_down",
    "Y points down",
    "bool",
    False,
    "Write positions and angles with y pointing down.",
    inherit=lambda document: document.y_axis == "down",
)
SENSORS = Option(
    "sensors",
    "Sensor kinds",
    "text",
    "hit,hurt,sensor",
    "The kinds of zone, separated by commas, that detect overlaps but block nothing.",
)
LOADER = Option(
    "loader", "Write the loader", "bool", True, "Write the engine's loader beside the output file."
)


class OptionError(HitboxError):
    """A value that an option does not take. `reason` is the message without the option's name."""

    def __init__(self, option: Option, reason: str) -> None:
        super().__init__(f"{option.label.lower()}: {reason}")
        self.reason = reason


def pixels_per_metre(default: float) -> Option:
    return Option(
        "pixels_per_metre",
        "Pixels per metre",
        "number",
        default,
        "The scale of the game's physics world, on which the smallest usable piece depends.",
    )


def is_sensor(zone: Zone, options: Options) -> bool:
    return zone.kind in {kind.strip() for kind in options["sensors"].split(",")} - {""}


def resolve_options(
    exporter: Exporter, options: Options | None = None, document: Document | None = None
) -> dict[str, Any]:
    """Return a value for each option: the one given, else the document's, else the default.

    Raises `HitboxError` for an option that the format lacks and for a value out of range.
    """
    given = dict(options or {})
    resolved = {}
    for option in exporter.options:
        value = given.pop(option.name, None)
        if value is None and option.inherit and document:
            resolved[option.name] = option.inherit(document)
        else:
            resolved[option.name] = option_value(option, option.default if value is None else value)
    if given:
        raise HitboxError(f"the format {exporter.key} has no option {brief(next(iter(given)))}")
    return resolved


def option_value(option: Option, value: Any) -> Any:
    """Validate and convert a value. Numbers and scales may be text (`2,0.5`). Raises `OptionError`."""
    span = f"from {SMALLEST_FACTOR:f} to {LARGEST_FACTOR:.0f}"
    if option.type == "number":
        if len(factors := _factors([value])) == 1:
            return factors[0]
        wanted = f"a number {span}"
    elif option.type == "scale":
        parts = value.split(",") if isinstance(value, str) else value
        if len(factors := _factors(parts if isinstance(parts, list | tuple) else [parts])) in (1, 2):
            return (factors[0], factors[-1])
        wanted = f"one or two numbers {span}"
    elif option.type == "choice":
        if value in option.choices:
            return value
        wanted = " or ".join(option.choices)
    else:
        if isinstance(value, bool if option.type == "bool" else str):
            return value
        wanted = "true or false" if option.type == "bool" else "text"
    raise OptionError(option, f"expected {wanted}, found {brief(value)}")


def _factors(values: Sequence[Any]) -> list[float]:
    """Return the values as floats, or an empty list if any is not a number in range."""
    try:
        numbers = [float(value) for value in values]
    except (TypeError, ValueError, OverflowError):
        return []
    in_range = all(SMALLEST_FACTOR <= number <= LARGEST_FACTOR for number in numbers)
    return numbers if in_range and not any(isinstance(value, bool) for value in values) else []
