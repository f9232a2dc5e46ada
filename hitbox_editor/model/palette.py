"""Zone colours, shared by the canvas and the rendered pictures."""

import re
from dataclasses import replace

from hitbox_editor.model.document import Frame, Zone

PALETTE = (
    "#2fb8ff",
    "#ffb020",
    "#3ddc84",
    "#ff6bd6",
    "#a88bff",
    "#ff7a45",
    "#22d3c5",
    "#d4e04a",
    "#6d8dff",
    "#ff8fa3",
)
KIND_COLOURS = {"hit": "#ff4040", "push": "#f5e050"}
"""The colours that fighting games have made a convention."""


def as_colour(value: object) -> str | None:
    """Returns the value if it is a colour of the form `#rrggbb`, else None."""
    return value if isinstance(value, str) and re.fullmatch("#[0-9a-fA-F]{6}", value) else None


def zone_colour(frame: Frame, zone: Zone) -> str:
    """Returns the zone's own colour, else its kind's, else the next unused colour of the palette."""
    if zone.colour is not None:
        return zone.colour
    if zone.kind in KIND_COLOURS:
        return KIND_COLOURS[zone.kind]
    chosen = {other.colour for other in frame.zones}
    free = [colour for colour in PALETTE if colour not in chosen] or PALETTE
    waiting = [other.name for other in frame.zones if other.colour is None]
    return free[(waiting.index(zone.name) if zone.name in waiting else len(waiting)) % len(free)]


def keep_colours(before: Frame, after: Frame) -> Frame:
    """Returns `after`, with its zones' palette colours pinned if the edit would have changed them."""
    if [(zone.name, zone.colour) for zone in before.zones] == [(z.name, z.colour) for z in after.zones]:
        return after
    old = {zone.name: zone_colour(before, zone) for zone in before.zones if zone.kind not in KIND_COLOURS}
    kept = [z for z in after.zones if z.colour is None and z.name in old and z.kind not in KIND_COLOURS]
    if any(zone_colour(after, zone) != old[zone.name] for zone in kept):
        for zone in kept:
            after = after.with_zone(replace(zone, colour=old[zone.name]))
    return after
