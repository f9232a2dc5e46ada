"""Zones and points of one name on several frames, which a game takes for the same thing."""

from collections.abc import Sequence
from dataclasses import replace

from hitbox_editor.edits.selection import Selection
from hitbox_editor.model import Document, Frame
from hitbox_editor.model.palette import zone_colour


def other_frames(document: Document, index: int) -> list[Frame]:
    """Returns the frames but the one at `index`, nearest first. Of two as near, the earlier is first."""
    order = sorted(range(len(document.frames)), key=lambda other: abs(other - index))
    return [document.frames[other] for other in order[1:]]


def names_to_offer(frame: Frame, item: Selection, others: Sequence[Frame]) -> list[str]:
    """Returns the names that `others` have and `frame` lacks: of zones if `item` is one, else of points."""

    def names(each: Frame) -> list[str]:
        return [named.name for named in (each.zones if item.zones else each.points)]

    taken = set(names(frame))
    return list(dict.fromkeys(name for other in others for name in names(other) if name not in taken))


def like_namesakes(frame: Frame, selection: Selection, others: Sequence[Frame]) -> Frame:
    """Gives each selected item the kind, colour and properties of its first namesake in `others`."""
    for zone in (zone for zone in frame.zones if zone.name in selection.zones):
        for other in others:
            if known := other.zone(zone.name):
                zone = replace(zone, kind=known.kind, colour=known.colour, properties=known.properties)
                # The palette's choice depends on the frame's other zones, so it may need pinning.
                if zone_colour(frame.with_zone(zone), zone) != (colour := zone_colour(other, known)):
                    zone = replace(zone, colour=colour)
                frame = frame.with_zone(zone)
                break
    for point in (point for point in frame.points if point.name in selection.points):
        if namesake := next(filter(None, (other.point(point.name) for other in others)), None):
            frame = frame.with_point(replace(point, kind=namesake.kind, properties=namesake.properties))
    return frame
