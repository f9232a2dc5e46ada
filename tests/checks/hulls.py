"""Small hulls and pictures for tests."""

from dataclasses import replace

import shapely
from PIL import Image

from hitbox_editor.art.frames import art_hash
from hitbox_editor.geometry.mesh import with_area
from hitbox_editor.model import Document, Zone, blank_frame


def frame_with(*zones, name="ship", size=(48, 48), image=None):
    """Each zone is (name or Zone, area), where an area is a geometry, a box's bounds or an outline."""
    frame = blank_frame(name, size, image)
    for zone, area in zones:
        if isinstance(area, tuple):
            area = shapely.box(*area)
        elif isinstance(area, list):
            area = shapely.Polygon(area)
        frame = with_area(frame, Zone(zone) if isinstance(zone, str) else zone, area)
    return frame


def painted(frame, path, *boxes):
    """The frame with a picture in which the boxes (image pixels) are opaque."""
    image = Image.new("RGBA", frame.size)
    for box in boxes:
        image.paste((200, 80, 40, 255), box)
    image.save(path)
    return replace(frame, image=path, art_hash=art_hash(image))


def document_of(*frames, **fields):
    return Document(tuple(frames), **fields)
