"""The obvious fixes that problems offer."""

from collections.abc import Callable
from dataclasses import replace

import shapely

from hitbox_editor.art.frames import accept_art
from hitbox_editor.checks.shapes import sliver_triangles
from hitbox_editor.edits.frames import drop_frames
from hitbox_editor.geometry.gaps import close_gaps, find_gaps
from hitbox_editor.geometry.mesh import tidy, with_area, zone_area
from hitbox_editor.model import Document, Frame
from hitbox_editor.model.problem import Problem


def apply_fix(document: Document, problem: Problem) -> Document:
    """Returns the document with `problem.fix` applied; unchanged if there is no fix or the problem is gone.

    Raises `HitboxError` if the art that is to be accepted cannot be read.
    """
    index = problem.frame
    if problem.fix is None or index is None or index >= len(document.frames):
        return document
    if problem.code == "art-gone":
        can_go = len(document.frames) > 1 and document.frames[index].gone
        return drop_frames(document, [index]) if can_go else document
    if problem.code == "missing-point":
        return _copy_point(document, problem)
    frame = document.frames[index]
    fixed = _FRAME_FIXES[problem.code](frame, problem)
    return document if fixed == frame else document.with_frame(index, fixed)


def _remove_slivers(frame: Frame, problem: Problem) -> Frame:
    zone = frame.zone(problem.zone)
    if zone is None or not (thin := set(sliver_triangles(frame, zone))):
        return frame
    rest = replace(zone, triangles=tuple(triangle for triangle in zone.triangles if triangle not in thin))
    if rest.is_empty():
        return tidy(frame, replace(frame, zones=tuple(other for other in frame.zones if other is not zone)))
    return tidy(frame, frame.with_zone(rest))


def _triangulate_again(frame: Frame, problem: Problem) -> Frame:
    zone = frame.zone(problem.zone)
    return frame if zone is None else with_area(frame, zone, zone_area(frame, zone), share=False)


def _close_gap(frame: Frame, problem: Problem) -> Frame:
    gaps = [gap for gap in find_gaps(frame) if problem.zone in gap.zones]
    position = shapely.Point(problem.position or (0, 0))
    return close_gaps(
        frame, [gap for gap in gaps if gap.position == problem.position or gap.area.covers(position)]
    )


_FRAME_FIXES: dict[str, Callable[[Frame, Problem], Frame]] = {
    "sliver": _remove_slivers,
    "overlap": _triangulate_again,
    "gap": _close_gap,
    "stale": lambda frame, _: accept_art(frame),
    "review": lambda frame, _: replace(frame, review=False),
}


def _copy_point(document: Document, problem: Problem) -> Document:
    order = next((each.frames for each in document.animations if each.name == problem.animation), ())
    points = [(step, document.frames[index].point(problem.point)) for step, index in enumerate(order)]
    present = [(step, point) for step, point in points if point is not None]
    for step, index in enumerate(order if present else ()):
        if document.frames[index].point(problem.point) is None:
            _, nearest = min((abs(other - step), i) for i, (other, _) in enumerate(present))
            copy = replace(present[nearest][1], twin=None)
            document = document.with_frame(index, document.frames[index].with_point(copy))
    return document
