"""Making names: distinct ones, mirrored ones, and ones that are legal as file names."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

_SIDES = {"left": "right", "right": "left", "l": "r", "r": "l", "port": "starboard", "starboard": "port"}
# Words end at anything but a letter, and where camelCase turns upper.
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])\s*(\.|$)", re.IGNORECASE)
_LONGEST_FILE_NAME_BYTES = 160


class Names:
    """Hands out distinct names by adding `_2`, `_3`..., in constant time however often one is repeated.

    With `renumber`, a number at the end is counted on from: `leg_4` gives `leg_5` rather than `leg_4_2`.
    """

    def __init__(self, taken: Iterable[str] = (), *, renumber: bool = False) -> None:
        self.taken, self._renumber = set(taken), renumber
        self._candidates: dict[str, Iterator[str]] = {}

    def take(self, wanted: str) -> str:
        """Return `wanted`, or the first numbered form of it that is free, and reserve that name."""
        name = wanted
        if name in self.taken:
            numbered = re.fullmatch(r"(.+)_([0-9]{1,6})", wanted) if self._renumber else None
            stem, first = (numbered[1], int(numbered[2]) + 1) if numbered else (wanted, 2)
            candidates = self._candidates.setdefault(wanted, (f"{stem}_{number}" for number in count(first)))
            name = next(each for each in candidates if each not in self.taken)
        self.taken.add(name)
        return name


def unique_name(wanted: str, taken: Iterable[str]) -> str:
    """Return `wanted`, or the first of `wanted_2`, `wanted_3`... that is free."""
    return Names(taken, renumber=True).take(wanted)


def mirrored_name(name: str) -> str:
    """The name with its sides swapped (`left_wing`, `armL`), or unchanged if it names none."""

    def swap(match: re.Match[str]) -> str:
        word = match[0]
        other = _SIDES.get(word.lower())
        if other is None:
            return word
        if word.isupper():
            return other.upper()
        return other.capitalize() if word[0].isupper() else other

    return WORD.sub(swap, name)


def file_name(name: str) -> str:
    """The name as one path component that is legal on Windows too."""
    cleaned = re.sub(r'[<>:"/\\|?*\x00-\x1f\x7f]', "_", name)
    cleaned = cleaned.encode(errors="replace")[:_LONGEST_FILE_NAME_BYTES].decode(errors="ignore")
    cleaned = cleaned.replace("?", "_").strip(" .") or "_"
    return f"_{cleaned}" if _WINDOWS_DEVICE.match(cleaned) else cleaned


def printable(text: str) -> str:
    """The text on one line, with control characters spelled out, for terminals and labels."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
