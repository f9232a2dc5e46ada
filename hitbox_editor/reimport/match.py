"""Matching old frames to new ones."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from hitbox_editor.art.frames import NO_ART, ArtHash
from hitbox_editor.importers.naming import split_number
from hitbox_editor.reimport.frame_art import FrameArt
from hitbox_editor.reimport.retouched import retouch_distance
from hitbox_editor.reimport.similarity import is_version

_MOST_INSERTED = 16
"""Retouched frames are looked for among this many more, or fewer, frames than there were."""
_Key = Callable[[FrameArt], Hashable | None]
_digest, _name = attrgetter("digest"), attrgetter("frame.name")


def match_frames(old: Sequence[FrameArt], new: Sequence[FrameArt]) -> dict[int, int]:
    """Returns the new index of each old frame that is found: by pixels, then by name, then by position."""
    matcher = _Matcher(old, new)
    if [each.frame.name for each in old] == [each.frame.name for each in new]:
        matcher.pair_unique(_name_and_art, _name_and_art)
    for key in (_art, _digest):
        matcher.pair_unique(key, key)
    matcher.pair_duplicates(_art, _art)
    matcher.pair_duplicates(_digest, _digest)
    matcher.pair_duplicates(_fitted_digest, _digest)
    matcher.pair_retouched()
    # Where frames are merely numbered, an insertion passes each name on to other art.
    matcher.pair_runs(only_renamed=True)
    matcher.pair_unique(_name, _name)
    matcher.pair_unique(_cell, _cell)
    matcher.pair_runs(only_renamed=False)
    return matcher.pairs


def _art(art: FrameArt) -> ArtHash | None:
    return None if art.seen == NO_ART else art.seen


def _fitted_digest(art: FrameArt) -> str | None:
    return art.fitted.digest if art.fitted and art.fitted != NO_ART else None


def _name_and_art(art: FrameArt) -> Hashable | None:
    return _art(art) and (art.frame.name, art.seen)


def _cell(art: FrameArt) -> Hashable | None:
    frame = art.frame
    return frame.image and (frame.image, frame.region, frame.image_frame)


class _Matcher:
    def __init__(self, old: Sequence[FrameArt], new: Sequence[FrameArt]) -> None:
        self.old, self.new = old, new
        self.pairs: dict[int, int] = {}

    def _groups(self, old_key: _Key, new_key: _Key) -> Iterator[tuple[list[int], list[int]]]:
        """Yields the unpaired old and new frames that have the same key."""
        taken = set(self.pairs.values())
        groups: dict[Hashable, tuple[list[int], list[int]]] = {}
        for index, art in enumerate(self.old):
            if index not in self.pairs and (key := old_key(art)) is not None:
                groups.setdefault(key, ([], []))[0].append(index)
        for index, art in enumerate(self.new):
            if index not in taken and (key := new_key(art)) in groups:
                groups[key][1].append(index)
        return (group for group in groups.values() if group[1])

    def _is_renamed(self, index: int) -> bool:
        return index in self.pairs and _name(self.old[index]) != _name(self.new[self.pairs[index]])

    def pair_unique(self, old_key: _Key, new_key: _Key) -> None:
        for olds, news in self._groups(old_key, new_key):
            if len(olds) == len(news) == 1:
                self.pairs[olds[0]] = news[0]

    def pair_duplicates(self, old_key: _Key, new_key: _Key) -> None:
        """Pairs frames with the same art, such as a held pose, which may still have different hulls.

        They pair in order where frames were renumbered, else by name or by the nearest paired neighbour.
        """
        anchors = sorted(self.pairs)
        renumbered = not anchors or self._is_renamed(anchors[0]) or self._is_renamed(anchors[-1])
        for olds, news in self._groups(old_key, new_key):
            by_name = {_name(self.new[index]): index for index in news}
            named_alike = sum(_name(self.old[index]) in by_name for index in olds)
            if len(olds) == len(news) > named_alike and (renumbered or not named_alike):
                self.pairs.update(zip(olds, news, strict=True))
                continue
            free = dict.fromkeys(news)
            for index in olds:
                near = _nearest(anchors, index)
                if near is not None and self._is_renamed(near) and len(olds) != len(news):
                    wanted: int | None = index + self.pairs[near] - near
                else:
                    wanted = by_name.get(_name(self.old[index]))
                if wanted is not None and wanted in free:
                    self.pairs[index] = wanted
                    del free[wanted]
            self.pairs.update(zip([index for index in olds if index not in self.pairs], free, strict=False))

    def _anchors(self) -> list[tuple[int, int]]:
        """Returns the pairs so far in order, between one before the start and one after the end."""
        # Frames that had gone already stand at the end, where position says nothing.
        count = sum(not art.frame.gone for art in self.old)
        paired = sorted(pair for pair in self.pairs.items() if pair[0] < count)
        return [(-1, -1), *paired, (count, len(self.new))]

    def pair_retouched(self) -> None:
        """Pairs near-identical numbered frames, between neighbours where frames were inserted or deleted."""
        taken = set(self.pairs.values())
        for (before, start), (after, end) in pairwise(self._anchors()):
            olds, news = (
                _families(self.old, range(before + 1, after)),
                _families(self.new, range(start + 1, end)),
            )
            for family in olds.keys() & news.keys():
                free = [index for index in news[family] if index not in taken]
                if 0 < abs(len(free) - len(olds[family])) <= _MOST_INSERTED:
                    found = self._aligned(olds[family], free)
                    self.pairs.update(found)
                    taken.update(found.values())

    def _aligned(self, olds: Sequence[int], news: Sequence[int]) -> dict[int, int]:
        """Returns the closest pairs in order, each frame shifted by at most the difference in count."""
        extra = len(news) - len(olds)
        candidates = sorted(
            (distance, _name(self.old[old]) != _name(self.new[news[j]]), i, j)
            for i, old in enumerate(olds)
            for j in range(max(0, i + min(0, extra)), min(len(news), i + max(0, extra) + 1))
            if (distance := retouch_distance(self.old[old], self.new[news[j]])) is not None
        )
        chosen: list[tuple[int, int]] = []
        for _, _, i, j in candidates:
            at = bisect_left(chosen, (i, j))
            if all((i - a) * (j - b) > 0 for a, b in chosen[max(0, at - 1) : at + 1]):
                chosen.insert(at, (i, j))
        return {olds[i]: news[j] for i, j in chosen}

    def pair_runs(self, *, only_renamed: bool) -> None:
        """Pairs runs of unpaired frames that are equally long and lie between the same neighbours.

        With `only_renamed`, just those whose neighbours were renumbered.
        """
        taken, anchors = set(self.pairs.values()), self._anchors()
        count = anchors[-1][0]
        names = {_name(self.new[index]) for index in range(len(self.new)) if index not in taken}
        for (before, start), (after, end) in pairwise(anchors):
            run = list(zip(range(before + 1, after), range(start + 1, end), strict=False))
            if after - before != end - start or any(new in taken for _, new in run):
                continue
            if only_renamed:
                shifted = self._is_renamed(before) or self._is_renamed(after)
                fits = shifted and not all(_name(self.old[old]) in names for old, _ in run)
                fits = fits or (self._is_renamed(before) and (self._is_renamed(after) or after == count))
            else:
                fits = self._are_versions(run)
            if fits:
                self.pairs.update(run)
                taken.update(new for _, new in run)

    def _are_versions(self, run: Iterable[tuple[int, int]]) -> bool:
        """Returns whether most pairs are from the same file or look alike; order alone proves little."""
        pairs = [(self.old[old], self.new[new]) for old, new in run]
        if len(self.old) > 1 and any(old.frame.size != new.frame.size for old, new in pairs):
            return False
        votes = [old.frame.image in (None, new.frame.image) or is_version(old, new) for old, new in pairs]
        return 2 * sum(votes) > len(votes)


def _families(frames: Sequence[FrameArt], indices: Iterable[int]) -> dict[str, list[int]]:
    """Returns the indices of the frames whose names end in a number, by what comes before it."""
    found: dict[str, list[int]] = {}
    for index in indices:
        if split := split_number(_name(frames[index])):
            found.setdefault(split[0], []).append(index)
    return found


def _nearest(ordered: Sequence[int], value: int) -> int | None:
    index = bisect_left(ordered, value)
    return min(ordered[max(0, index - 1) : index + 1], key=lambda each: abs(each - value), default=None)
