"""The natural order of frame names, and the animations that numbered names imply."""

import re
from collections.abc import Sequence

from hitbox_editor.art.base import DEFAULT_DURATION_MS
from hitbox_editor.art.images import IMAGE_SUFFIXES
from hitbox_editor.model import Animation, Frame
from hitbox_editor.model.names import Names

_DIGITS = "0123456789"
_MAX_DIGITS = 18
_CODE_POINTS = re.compile(
    r"(?:^|[/_-])u?(?:1f[0-9a-f]{3}|(?=\d*[a-f])[23][0-9a-f]{3})(?:[_-][0-9a-f]{4,5})*$", re.IGNORECASE
)
"""The end of an emoji's name: `1f600`, `emoji_u26a1`, `1f468-200d-1f469`."""
_SIZE = re.compile(r"[ _-]*(?:[(\[]?(?<!\d)\d+ ?[x×] ?\d+(?:px)?[)\]]?|strip\d+)$", re.IGNORECASE)


def natural_key(text: str) -> tuple[list[tuple[int, str]], str]:
    """Return a sort key that puts `walk2` before `walk10` and ignores case."""
    parts = re.split(r"([0-9]+)", text.casefold())
    key = [(len(p.lstrip("0")), p.lstrip("0")) if i % 2 else (0, p) for i, p in enumerate(parts)]
    return key, text


def split_number(name: str) -> tuple[str, int] | None:
    """Split off a final number: `walk_03.png` gives `("walk_", 3)`, `Run (3)` gives `("Run (", 3)`."""
    stem, dot, suffix = name.rpartition(".")
    if dot + suffix.lower() in (*IMAGE_SUFFIXES, ".ase", ".aseprite"):
        name = stem
    if _CODE_POINTS.search(name[-80:]):
        return None
    name = name.removesuffix(")")
    prefix = name.rstrip(_DIGITS)
    digits = name[len(prefix) :]
    return (prefix, int(digits)) if 0 < len(digits) <= _MAX_DIGITS else None


def strip_name(stem: str) -> str:
    """Return a strip's name without its size: `Run` for `Run (32x32)` or `Run_strip8`."""
    return _SIZE.sub("", stem) or stem


def sequence_name(prefix: str) -> str:
    """Return what comes before a frame's number as the name of its animation."""
    return prefix.rstrip(" _-./:(#")


def plain_animation(name: str, frames: Sequence[int]) -> Animation:
    """Return a looping animation with the default duration for each frame."""
    return Animation(name, tuple(frames), (DEFAULT_DURATION_MS,) * len(frames))


def numbered_animations(names: Sequence[tuple[int, str]], fallback: str) -> tuple[Animation, ...]:
    """Return an animation for each set of (index, name) whose names differ only in a final number."""
    groups: dict[str, tuple[str, list[tuple[int, int]]]] = {}
    for index, name in names:
        if (split := split_number(name)) is not None:
            groups.setdefault(split[0].casefold(), (split[0], []))[1].append((split[1], index))
    taken = Names()
    return tuple(
        plain_animation(taken.take(sequence_name(prefix) or fallback), [index for _, index in sorted(group)])
        for prefix, group in groups.values()
        if len(group) > 1
    )


def names_of(frames: Sequence[Frame]) -> list[tuple[int, str]]:
    return [(index, frame.name) for index, frame in enumerate(frames)]


def says_tiles(name: str) -> bool:
    """Return whether a file's name calls it a tileset, as `GrassTiles` does and `projectiles` does not."""
    return bool(re.search(r"Tiles|(?i:tile(set|map)|(?<![a-z])tile(s|[ _-](set|sheet|map)))", name))
