"""The zone properties that the runtime and the physics exports act on."""

from typing import Any, NamedTuple

from hitbox_editor.runtime.errors import HitboxError


class Known(NamedTuple):
    first_value: bool | float
    """What the property starts as when it is added. It has the property's type."""
    type_name: str
    meaning: str


KNOWN_PROPERTIES = {
    "one_way": Known(True, "true or false", "blocks only from above"),
    "hit_group": Known(1, "any value", "each group hits once in a swing"),
    "priority": Known(1, "a number", "the highest wins where several zones touch"),
    "friction": Known(0.5, "a number from 0 up", "0 is ice"),
    "restitution": Known(0.5, "a number from 0 up", "bounce; 1 loses no speed"),
    "density": Known(1, "a number from 0 up", "mass for its area"),
}
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def typed_value(name: str, value: Any) -> Any:
    """Returns a typed value in the type that games expect of the property. Raises `HitboxError` if it can't.

    A blank gives a known property its first value.
    """
    known = KNOWN_PROPERTIES.get(name)
    if known is None or (name == "hit_group" and value != ""):
        return value
    if value == "":
        return known.first_value
    if isinstance(known.first_value, bool):
        if (word := str(value).strip().lower()) in _BOOLEANS:
            return _BOOLEANS[word]
    elif type(value) in (int, float) and (value >= 0 or name == "priority"):
        return value
    raise HitboxError(f"“{name}” must be {known.type_name}.")
