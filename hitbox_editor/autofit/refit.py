"""The options that a zone was fitted with, so that it can be fitted again to changed art."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from hitbox_editor.autofit.circles import MOST_CIRCLES
from hitbox_editor.autofit.frame import FitOptions
from hitbox_editor.model import Zone
from hitbox_editor.runtime.errors import HitboxError

_LENGTHS = {"background": 3, "colour": 3, "region": 4}


def own_options(zone: Zone | None, fallback: FitOptions) -> FitOptions:
    """Returns the options noted in the zone or, without any, `fallback` with the zone's shape and budget."""
    if zone is None:
        return fallback
    if isinstance(noted := zone.editor.get("fit"), dict) and "shape" in noted:
        with suppress(TypeError, HitboxError):  # An invalid value under `editor` is ignored.
            return FitOptions(**{key: _option(key, value) for key, value in noted.items()})
    if zone.triangles:
        shape = replace(fallback, shape="box" if zone.is_box else "outline")
        return replace(shape, vertices=len(zone.vertex_ids()))
    if zone.circles:
        return replace(fallback, shape="circles", circles=min(len(zone.circles), MOST_CIRCLES))
    return fallback


def _option(key: str, value: Any) -> Any:
    """Returns a noted value as `FitOptions` takes it. Raises TypeError for one of the wrong type."""
    if key not in _LENGTHS:
        if type(value) is type(getattr(FitOptions(), key, None)):
            return value
    elif value is None:
        return None
    elif len(value) == _LENGTHS[key] and all(type(each) is int and 0 <= each < 2**16 for each in value):
        return tuple(value)
    raise TypeError(key)
