"""Checks on a script's arguments. Each returns the value in its usual form, or raises `HitboxError`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hitbox_editor.model import Document, Vec
from hitbox_editor.model.palette import as_colour
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.runtime.numeric import bounded
from hitbox_editor.storage.paths import as_path, expand_wildcards

if TYPE_CHECKING:
    from hitbox_editor.autofit.frame import FitOptions

Frames = int | str | Iterable[int | str] | None
Paths = str | Path | Iterable[str | Path]


def wrong(what: str, wanted: str, value: object) -> HitboxError:
    return HitboxError(f"{what} must be {wanted}, not {brief(value)}")


def one_or_many(value: object) -> list[Any]:
    """Returns the items of a collection, or a list of the one value. A string is one value."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]


def document(value: object) -> Document:
    if not isinstance(value, Document):
        raise wrong("document", "a Document from open_document or import_art", value)
    return value


def frame_indices(within: Document, frames: Frames) -> list[int]:
    """Returns the index of each frame named or numbered, once; of every frame for None."""
    count = len(document(within).frames)
    by_name = {frame.name: index for index, frame in enumerate(within.frames)}
    indices = []
    for frame in range(count) if frames is None else one_or_many(frames):
        if not isinstance(frame, str):
            indices.append(integer(frame, "a frame index", 0, count - 1))
        elif frame in by_name:
            indices.append(by_name[frame])
        else:
            raise HitboxError(f"there is no frame {brief(frame)}; the frames are {brief(list(by_name))}")
    return list(dict.fromkeys(indices))


def text(value: object, what: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise wrong(what, "text that is not blank", value)
    return value


def integer(value: Any, what: str, least: int, most: int | None = None) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    raise wrong(what, f"an integer from {least} " + ("up" if most is None else f"to {most}"), value)


def numbers(value: object, what: str, *names: str) -> list[float]:
    """Returns one finite number for each of `names`."""
    items = one_or_many(value)
    if len(items) != len(names):
        raise wrong(what, f"({', '.join(names)})", value)
    return [bounded(item, f"{name} of {what}") for item, name in zip(items, names, strict=True)]


def position(value: object, what: str) -> Vec:
    x, y = numbers(value, what, "x", "y")
    return (x, y)


def polygon(value: object, what: str) -> list[Vec]:
    positions = [position(item, f"each of the {what}") for item in one_or_many(value)]
    if len(positions) < 3:
        raise wrong(what, "at least three positions", positions)
    return positions


def colour(value: object, what: str) -> str:
    if (found := as_colour(value)) is None:
        raise wrong(what, "a colour such as '#ff00ff'", value)
    return found


def mapping(value: object, what: str) -> dict[str, Any]:
    """Returns a copy of a dict with text keys, or an empty one for None."""
    if value is not None and not (isinstance(value, Mapping) and all(isinstance(key, str) for key in value)):
        raise wrong(what, "a dict with text keys", value)
    return dict(value or {})


def updated_properties(old: Mapping[str, Any], changes: object) -> dict[str, Any]:
    """Returns `old` with the changes, as they would be read back from a file. None deletes a key."""
    given = mapping(changes, "properties")
    try:
        new = json.loads(json.dumps(given, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise HitboxError(f"properties must hold JSON values: {error}") from None
    return {key: value for key, value in {**old, **new}.items() if value is not None or key not in new}


def paths(value: object) -> list[Path]:
    """Returns one or more paths, with wildcards expanded."""
    if not (found := expand_wildcards(map(as_path, one_or_many(value)))):
        raise HitboxError("no files to import")
    return found


def fit_options(given: Mapping[str, Any]) -> FitOptions:
    from hitbox_editor.autofit.frame import FitOptions

    options = dict(given)
    known = [field.name for field in fields(FitOptions) if field.name != "region"]
    for name, value in given.items():
        if name not in known:
            raise HitboxError(f"there is no fit option {brief(name)}; the options are {', '.join(known)}")
        if name in ("vertices", "threshold", "circles"):
            options[name] = integer(value, name, 0)
        elif (
            name in ("background", "colour") and value is not None and (name, value) != ("background", "auto")
        ):
            options[name] = tuple(bytes.fromhex(colour(value, name)[1:]))
    return FitOptions(**options)
