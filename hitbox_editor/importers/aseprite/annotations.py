"""Aseprite's tags as animations, and its slices as zones, points and origins."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from hitbox_editor.art.aseprite.file import DIRECTIONS
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.importers.aseprite.numbering import Numbering, Span
from hitbox_editor.importers.base import MAX_SHAPES, MAX_STEPS, Job, check_count
from hitbox_editor.importers.values import Value
from hitbox_editor.model import POINT_KINDS, ZONE_KINDS, Animation, Document, Frame, Json, Point, Vec, Zone
from hitbox_editor.model.names import WORD, Names
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.runtime.reading.limits import MAX_VERTICES
from hitbox_editor.runtime.reading.text import parse_json

_ORIGIN_NAMES = ("origin", "pivot")
_DEFAULT_SLICE_COLOUR = "#0000ff"


@dataclass(frozen=True, slots=True)
class _Slice:
    """A slice's state from one of its keys onward, in image pixels."""

    name: str
    kind: str | None
    box: tuple[int, int, int, int]
    pivot: Vec | None
    colour: str | None
    properties: Json

    def position(self) -> Vec:
        x, y, width, height = self.box
        return self.pivot or (x + width / 2, y + height / 2)


def annotated_document(
    job: Job,
    frames: Sequence[Frame],
    durations: Sequence[int],
    tags: Sequence[Value],
    slices: Sequence[Value],
    numbering: Numbering,
) -> Document:
    """Return the frames with their slices and tags, which are laid out as in the JSON export."""
    per_frame = _slices(job, slices, numbering.numbers)
    annotated = tuple(_annotated(frame, on_frame) for frame, on_frame in zip(frames, per_frame, strict=True))
    animations = _animations(job, tags, durations, numbering)
    if not animations and len(frames) > 1:
        animations = [Animation(job.path.stem, tuple(range(len(frames))), tuple(durations))]
    return Document(annotated, tuple(animations))


def user_properties(item: Value) -> Json:
    """Return an item's typed properties, and its text: a JSON object as it is, other text under `data`."""
    typed = {key: value.raw for key, value in item["properties"].entries()}
    text = item["data"].text("")
    if text.startswith("{") and text.count("{") + text.count("[") < 50:
        try:
            return {**parse_json(text), **typed}
        except HitboxError:
            pass
    return {"data": text, **typed} if text else typed


def tag_spans(tags: Sequence[Value]) -> list[Span]:
    return [Span(t["name"].text(""), t["from"].integer(minimum=0), t["to"].integer(minimum=0)) for t in tags]


def _tag_frames(job: Job, spans: Sequence[Span], numbering: Numbering) -> Iterator[list[int]]:
    """Yield the frames of each tag, with a warning where the export lacks some or all."""
    count, is_plain = len(numbering.numbers), numbering.is_plain()
    for index, span in enumerate(spans):
        stated, first, last = span
        if is_plain or (len(spans) == 1 and (first, last) == (0, count - 1) and not numbering.is_gapped()):
            # The second case is an export of one tag, which some versions number anew.
            run = list(range(first, last + 1)) if last < count else []
        else:
            check_count(len(spans) * count, job.path, "tags times frames", 10 * MAX_STEPS)
            run = numbering.frames_of(index, span)
        if not run:
            text = f"is left out: it has frames {first} to {last}, which are not all among the {count} here"
            job.warn("missing-frame", f"tag {brief(stated)} {text}")
        elif len(run) <= last - first:
            text = f"has only {len(run)} of its {last - first + 1} frames in the export, so it is shorter"
            job.warn("missing-frame", f"tag {brief(stated)} {text}")
        yield run


def _animations(
    job: Job, tags: Sequence[Value], durations: Sequence[int], numbering: Numbering
) -> list[Animation]:
    animations, names, total = [], Names(), 0
    for tag, run in zip(tags, _tag_frames(job, tag_spans(tags), numbering), strict=True):
        if not run:
            continue
        stated = tag["name"].text("")
        direction = tag["direction"].text("forward").strip().lower()
        if direction not in DIRECTIONS:
            job.warn(
                "unknown-direction",
                f"tag {brief(stated)} has the unknown direction {brief(direction)}, and plays forward",
            )
            direction = "forward"
        repeat = tag["repeat"].integer(0, minimum=0)
        total += len(run) * max(repeat, 1)
        check_count(total, tag.where(), "animation steps", MAX_STEPS)
        steps = _steps(run, direction, repeat)
        name = names.take(stated or "tag")
        if stated and name != stated:
            job.warn("renamed", f"a second tag {brief(stated)} is named {brief(name)}")
        timing = tuple(durations[step] for step in steps)
        animations.append(Animation(name, tuple(steps), timing, repeat == 0, user_properties(tag)))
    return animations


def _steps(run: list[int], direction: str, repeat: int) -> list[int]:
    """Return one cycle's frames if `repeat` is 0, else that many passes. Ping-pong shows each end once."""
    if direction.endswith("reverse"):
        run.reverse()
    if not direction.startswith("pingpong") or len(run) == 1:
        return run * max(repeat, 1)
    if repeat == 0:
        return run + run[-2:0:-1]
    steps = list(run)
    for _ in range(repeat - 1):
        run.reverse()
        steps += run[1:]
    return steps


def _kind(name: str) -> str | None:
    """Return the zone or point kind in a name such as `hurtbox_head` or `leftMuzzle`."""
    words = (word.lower().removesuffix("box") for word in WORD.findall(name))
    return next((word for word in words if word in (*ZONE_KINDS, *POINT_KINDS)), None)


def _slices(job: Job, slices: Sequence[Value], numbers: Sequence[int]) -> list[list[_Slice]]:
    """Return the slices on each frame. `numbers` has the number by which slice keys know each frame."""
    per_frame: list[list[_Slice]] = [[] for _ in numbers]
    order = sorted(range(len(numbers)), key=numbers.__getitem__)
    ordered, count = sorted(numbers), len(numbers)
    names, total = Names(), 0
    for item in slices:
        stated = item["name"].text("")
        name, kind, properties = names.take(stated or "slice"), _kind(stated), user_properties(item)
        colour = item["color"].text("")[:7].lower()
        chosen = re.fullmatch("#[0-9a-f]{6}", colour) and colour != _DEFAULT_SLICE_COLOUR
        keys = {key["frame"].integer(0, minimum=0): key for key in item["keys"].items()}
        starts = sorted(start for start in keys if start <= ordered[-1])
        if len(starts) < len(keys):
            job.warn(
                "missing-frame", f"slice {brief(stated)} has a key on frame {max(keys)}, past the last frame"
            )
        edges = pairwise([*(bisect_left(ordered, start) for start in starts), count])
        for number, (start, end) in zip(starts, edges, strict=True):
            bounds, pivot = keys[number]["bounds"], keys[number]["pivot"]
            x, y = bounds["x"].integer(), bounds["y"].integer()
            width, height = bounds["w"].integer(minimum=0), bounds["h"].integer(minimum=0)
            if width and height:
                check_count(total := total + end - start, item.where(), "slices on frames", MAX_SHAPES)
                at = (x + pivot["x"].number(), y + pivot["y"].number()) if pivot else None
                key = _Slice(name, kind, (x, y, width, height), at, colour if chosen else None, properties)
                for index in order[start:end]:
                    per_frame[index].append(key)
    check_count(4 * max(map(len, per_frame)), job.path, "vertices on a frame", MAX_VERTICES)
    return per_frame


def _is_point(item: _Slice) -> bool:
    return item.kind in POINT_KINDS or (item.kind is None and item.box[2:] == (1, 1))


def _annotated(frame: Frame, slices: Sequence[_Slice]) -> Frame:
    if not slices:
        return frame
    named = next((item for item in slices if item.name.lower() in _ORIGIN_NAMES), None)
    origin = named or next((item for item in slices if item.pivot and not _is_point(item)), None)
    if origin is not None:
        frame = replace(frame, origin=rounded(origin.position()))
    ids: dict[Vec, int] = {}
    zones, points = [], []
    for item in slices:
        if item is named:
            continue
        if not _is_point(item):
            x, y, width, height = item.box
            corners = ((x, y + height), (x + width, y + height), (x + width, y), (x, y))
            a, b, c, d = (ids.setdefault(rounded(frame.to_hull(*corner)), len(ids)) for corner in corners)
            triangles = ((a, b, c), (a, c, d))
            zones.append(
                Zone(
                    item.name, item.kind or "solid", triangles, (), item.properties, item.colour, is_box=True
                )
            )
        if _is_point(item) or (item.pivot and item is not origin):
            kind = item.kind if item.kind is not None and item.kind in POINT_KINDS else "anchor"
            points.append(
                Point(item.name, rounded(frame.to_hull(*item.position())), 0.0, kind, item.properties)
            )
    vertices = {vertex: position for position, vertex in ids.items()}
    return replace(frame, vertices=vertices, zones=tuple(zones), points=tuple(points))
