"""Which of the sprite's frames each frame of an exported sheet shows.

Tags and slices count the sprite's frames, even where the export has left some out or lists them twice.
Only the frames' names tell which: `cat 3.aseprite` is frame 3, and `cat #run 1.aseprite` the second of `run`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from hitbox_editor.importers.naming import split_number


class Span(NamedTuple):
    """A tag's name, and its first and last frame in the sprite."""

    name: str
    first: int
    last: int


@dataclass(frozen=True, slots=True)
class Numbering:
    numbers: Sequence[int]
    """The sprite's frame for each listed one."""
    owners: Sequence[int | None] = ()
    """The index of the tag that each listed frame is named after."""

    def is_plain(self) -> bool:
        """Returns whether the list has the sprite's frames from the first on, with none missing."""
        return list(self.numbers) == list(range(len(self.numbers)))

    def is_gapped(self) -> bool:
        """Returns whether the numbers do other than count up by one."""
        return any(later != earlier + 1 for earlier, later in pairwise(self.numbers))

    def frames_of(self, tag: int, span: Span) -> list[int]:
        """Returns the listed frames that a tag plays, in the sprite's order."""
        found: dict[int, int] = {}
        own = [index for index, owner in enumerate(self.owners) if owner == tag]
        for index in (*own, *range(len(self.numbers))):
            if span.first <= (number := self.numbers[index]) <= span.last:
                found.setdefault(number, index)
        return [found[number] for number in sorted(found)]


def numbering(names: Sequence[str], tags: Sequence[Span], last_key: int) -> Numbering | None:
    """Returns the frames' numbers, or None if the list is not the sprite's and the names do not say how.

    `last_key` is the latest frame on which a slice has a key.
    """
    plain = Numbering(range(len(names)))
    overshoots = max([last_key, *(tag.last for tag in tags)]) >= len(names)
    parts = [split for name in names if (split := split_number(name))]
    if len(parts) < len(names):
        return None if overshoots else plain
    is_default = all(re.search(r" [0-9]+\.(ase|aseprite)$", name) for name in names)
    titles = {re.sub(r" \(.*\)", "", prefix) for prefix, _ in parts}  # Split layers are named in brackets.
    if len(titles) > 1 or any(f" #{tag.name} " in title for title in titles for tag in tags):
        by_tag = _by_tag(parts, tags, is_default)
        if by_tag is None:
            return None if overshoots or is_default else plain
        pairs = zip(by_tag.numbers, by_tag.owners, strict=True)
        in_place = all(owner is None or number == index for index, (number, owner) in enumerate(pairs))
        return plain if in_place and not overshoots else by_tag
    numbers = [number for _, number in parts]
    if is_default:
        return Numbering(numbers)
    if overshoots and (by_tag := _by_tag(parts, tags, is_default)):
        return by_tag
    if any(later <= earlier for earlier, later in pairwise(numbers)):
        return None if overshoots else plain
    # A format such as {frame001} counts from a number of the user's choice.
    in_a_row = not Numbering(numbers).is_gapped()
    if in_a_row and not overshoots:
        return plain
    start = 1 if numbers[0] == 1 and not in_a_row else 0
    return Numbering([number - start for number in numbers])


def _by_tag(parts: Sequence[tuple[str, int]], tags: Sequence[Span], is_default: bool) -> Numbering | None:
    """Returns the numbers of frames that are named after their tags, or None if none is or one misfits."""
    runs: list[tuple[str, list[int]]] = []
    for prefix, group in groupby(parts, key=lambda part: part[0]):
        runs.append((prefix, []))
        for _, number in group:
            if runs[-1][1] and number <= runs[-1][1][-1]:
                runs.append((prefix, []))  # A second tag of the same name.
            runs[-1][1].append(number)
    named = {prefix: _named_tags(prefix, tags, is_default) for prefix in {prefix for prefix, _ in runs}}
    starts = [run[0] for prefix, run in runs if named[prefix]]
    if not starts:
        return None
    base = 0 if is_default else min(1, *starts)
    # The numbers either count from each tag's start, or run on through the sprite.
    for is_relative in (True, False):
        numbers: list[int] = []
        owners: list[int | None] = []
        for prefix, run in runs:
            placed = {
                index: [number - base + (tags[index].first if is_relative else 0) for number in run]
                for index in named[prefix]
            }
            fitting = [
                i for i, each in placed.items() if tags[i].first <= each[0] <= each[-1] <= tags[i].last
            ]
            if placed and not fitting:
                break
            owner = next((index for index in fitting if index not in owners), fitting[0] if fitting else None)
            # A frame outside every tag has its number in the sprite.
            numbers += [number - base for number in run] if owner is None else placed[owner]
            owners += [owner] * len(run)
        else:
            return Numbering(numbers, owners)
    return None


def _named_tags(prefix: str, tags: Sequence[Span], is_default: bool) -> list[int]:
    """Returns the tags with the longest name that a frame's name has before its number."""
    text = prefix.rstrip(" _-./:(#")
    ends = [
        tag.name
        for tag in tags
        if tag.name and text.endswith(f" #{tag.name}" if is_default else tag.name)
        if not text.removesuffix(tag.name)[-1:].isalnum()
    ]
    longest = max(ends, key=len, default=None)
    return [index for index, tag in enumerate(tags) if tag.name == longest]
