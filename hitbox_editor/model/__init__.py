"""The immutable document: frames, zones, points and animations."""

from hitbox_editor.model.document import (
    POINT_KINDS,
    ZONE_KINDS,
    Animation,
    Circle,
    Document,
    Event,
    Frame,
    Json,
    Point,
    Triangle,
    Vec,
    YAxis,
    Zone,
    blank_frame,
)

__all__ = [
    "POINT_KINDS",
    "ZONE_KINDS",
    "Animation",
    "Circle",
    "Document",
    "Event",
    "Frame",
    "Json",
    "Point",
    "Triangle",
    "Vec",
    "YAxis",
    "Zone",
    "blank_frame",
]
