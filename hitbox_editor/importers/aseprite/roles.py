"""What an Aseprite layer is for, by its name or by the user's word."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from hitbox_editor.model import POINT_KINDS, ZONE_KINDS
from hitbox_editor.model.names import WORD

ART, IGNORE, ORIGIN = "art", "ignore", "origin"
ROLES = (*ZONE_KINDS, *POINT_KINDS, ORIGIN, ART, IGNORE)

_BOX = re.compile(rf"\b({'|'.join(ZONE_KINDS)}|attack|collision) ?box(?:es)?\b|\bcolli(?:sion|der)s?\b")
_BOX_KINDS = {"attack": "hit", "collision": "solid", None: "solid"}
_AMBIGUOUS = {
    **dict.fromkeys(("origin", "pivot", "root"), ORIGIN),
    **{kind: kind for kind in POINT_KINDS},
    "point": "anchor",
    "points": "anchor",
    "trigger": "sensor",
    "triggers": "sensor",
    "sensor": "sensor",
}
"""Words that name art as well, such as the root of a tree."""
_EFFECTS = frozenset(("flash", "flame", "flames", "fire", "smoke", "fx"))
"""A muzzle flash can be as small and plain as a mark."""
_CALL = re.compile(r'@_?(\w+)\s*(?:\(\s*(?:"([^"]*)")?.*\))?')
_CALLS = {"rect": "solid", "boxcollider": "solid", "trans": "anchor", "transform": "anchor", "pivot": ORIGIN}


class Role(NamedTuple):
    kind: str
    """One of `ROLES`."""
    name: str
    """For the zone or point."""
    is_sure: bool = True
    """False if the name may as well be that of art, so that the paint must decide."""


def chosen_pattern(names: Sequence[str], chosen: Mapping[str, str]) -> str | None:
    """Returns the last of the user's patterns that names the layer or one of its groups, if any."""
    texts = [
        text.casefold() for end in range(len(names)) for text in (names[end], "/".join(names[: end + 1]))
    ]
    for pattern in reversed(list(chosen)):
        if any(text == pattern.casefold() or fnmatchcase(text, pattern.casefold()) for text in texts):
            return pattern
    return None


def layer_role(names: Sequence[str], chosen: Mapping[str, str]) -> Role:
    """Returns the role of a layer. `names` are those of its groups and then its own."""
    own = names[-1].strip()
    call = _CALL.fullmatch(own)
    name = (call and call[2]) or own or "layer"
    if (pattern := chosen_pattern(names, chosen)) is not None:
        return Role(chosen[pattern], name)
    if call and call[1].lower() in (*_CALLS, "event"):
        kind = IGNORE if own.startswith("@_") else _CALLS.get(call[1].lower(), IGNORE)
        family = ZONE_KINDS if kind in ZONE_KINDS else POINT_KINDS if kind in POINT_KINDS else ()
        return Role(next((word for word in _kind_words(name) if word in family), kind), name)
    groups = [_words(group) for group in reversed(names[:-1])]
    boxes = [found for text in (_words(own), *groups) if (found := _BOX.search(text))]
    kinds = [_BOX_KINDS.get(found[1], found[1]) for found in boxes]
    said = next((word for word in _kind_words(own) if word in ZONE_KINDS), None)
    if _BOX.search(_words(own)):
        return Role(said or kinds[0], name)
    marker = next(
        (_AMBIGUOUS[w] for text in (_words(own), *groups) for w in text.split() if w in _AMBIGUOUS), None
    )
    if boxes:
        return Role(said or kinds[0], name) if marker in (None, "sensor") else Role(marker or ART, name)
    if said and any("boxes" in group.split() for group in groups):
        return Role(said, name)
    is_effect = not _EFFECTS.isdisjoint(_words(own).split())
    return Role(marker, name, is_sure=False) if marker and not is_effect else Role(ART, name)


def _words(name: str) -> str:
    return " ".join(WORD.findall(name)).lower()


def _kind_words(name: str) -> list[str]:
    return [word.removesuffix("boxes").removesuffix("box") for word in _words(name).split()]
