"""Zone colours, shared by the canvas and the rendered pictures."""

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


def zone_colour(frame: Frame, zone: Zone) -> str:
    """The zone's own colour, else that of its kind, else one by its place in the frame."""
    if zone.colour is not None:
        return zone.colour
    if zone.kind in KIND_COLOURS:
        return KIND_COLOURS[zone.kind]
    place = next((i for i, other in enumerate(frame.zones) if other.name == zone.name), len(frame.zones))
    return PALETTE[place % len(PALETTE)]
