"""Aseprite's tags as animations, and its slices as zones, points and origins."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hitbox_editor.art.aseprite.file import DIRECTIONS
from hitbox_editor.geometry.plane import rounded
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
    job: Job, frames: Sequence[Frame], durations: Sequence[int], tags: Value, slices: Value
) -> Document:
    """Return the frames with their slices and tags, which are lists laid out as in the JSON export."""
    per_frame = _slices(job, slices, len(frames))
    annotated = tuple(_annotated(frame, on_frame) for frame, on_frame in zip(frames, per_frame, strict=True))
    animations = _animations(job, tags, durations)
    if not animations and len(frames) > 1:
        animations = [Animation(job.path.stem, tuple(range(len(frames))), tuple(durations))]
    return Document(annotated, tuple(animations))


def _properties(item: Value) -> Json:
    """Return user data as properties: a JSON object as it is, and other text under `data`."""
    text = item["data"].text("")
    if text.startswith("{") and text.count("{") + text.count("[") < 50:
        try:
            return dict(parse_json(text))
        except HitboxError:
            pass
    return {"data": text} if text else {}


def _animations(job: Job, tags: Value, durations: Sequence[int]) -> list[Animation]:
    animations, names, total = [], Names(), 0
    for tag in tags.items():
        stated = tag["name"].text("")
        first, last = tag["from"].integer(minimum=0), tag["to"].integer(minimum=0)
        if not first <= last < len(durations):
            job.warn(
                "missing-frame",
                f"tag {brief(stated)} is left out: it has frames {first} to {last} of {len(durations)}",
            )
            continue
        direction = tag["direction"].text("forward").strip().lower()
        if direction not in DIRECTIONS:
            job.warn(
                "unknown-direction",
                f"tag {brief(stated)} has the unknown direction {brief(direction)}, and plays forward",
            )
            direction = "forward"
        repeat = tag["repeat"].integer(0, minimum=0)
        total += (last - first + 1) * max(repeat, 1)
        check_count(total, tag.where(), "animation steps", MAX_STEPS)
        steps = _steps(list(range(first, last + 1)), direction, repeat)
        name = names.take(stated or "tag")
        if stated and name != stated:
            job.warn("renamed", f"a second tag {brief(stated)} is named {brief(name)}")
        timing = tuple(durations[step] for step in steps)
        animations.append(Animation(name, tuple(steps), timing, repeat == 0, _properties(tag)))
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


def _slices(job: Job, slices: Value, count: int) -> list[list[_Slice]]:
    per_frame: list[list[_Slice]] = [[] for _ in range(count)]
    names, total = Names(), 0
    for item in slices.items():
        stated = item["name"].text("")
        name, kind, properties = names.take(stated or "slice"), _kind(stated), _properties(item)
        colour = item["color"].text("")[:7].lower()
        chosen = re.fullmatch("#[0-9a-f]{6}", colour) and colour != _DEFAULT_SLICE_COLOUR
        keys = {key["frame"].integer(0, minimum=0): key for key in item["keys"].items()}
        starts = sorted(start for start in keys if start < count)
        if len(starts) < len(keys):
            job.warn(
                "missing-frame", f"slice {brief(stated)} has a key on frame {max(keys)}, past the last frame"
            )
        for start, end in zip(starts, [*starts[1:], count], strict=False):
            bounds, pivot = keys[start]["bounds"], keys[start]["pivot"]
            x, y = bounds["x"].integer(), bounds["y"].integer()
            width, height = bounds["w"].integer(minimum=0), bounds["h"].integer(minimum=0)
            if width and height:
                check_count(total := total + end - start, item.where(), "slices on frames", MAX_SHAPES)
                at = (x + pivot["x"].number(), y + pivot["y"].number()) if pivot else None
                key = _Slice(name, kind, (x, y, width, height), at, colour if chosen else None, properties)
                for index in range(start, end):
                    per_frame[index].append(key)
    check_count(4 * max(map(len, per_frame)), slices.where(), "vertices on a frame", MAX_VERTICES)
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
