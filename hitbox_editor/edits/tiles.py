"""Stock shapes for tiles, and one-way tiles."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from hitbox_editor.edits.vertices import unlocked
from hitbox_editor.geometry.deferred import shapely
from hitbox_editor.geometry.mesh import is_upright_box, with_area
from hitbox_editor.model import Frame, Vec, Zone
from hitbox_editor.runtime.errors import HitboxError


class StockShape(NamedTuple):
    title: str
    corners: tuple[Vec, ...]
    """Fractions of the cell from its top-left corner, y down."""


STOCK_SHAPES = {
    "full": StockShape("Full", ((0, 0), (1, 0), (1, 1), (0, 1))),
    "top_half": StockShape("Top half", ((0, 0), (1, 0), (1, 0.5), (0, 0.5))),
    "bottom_half": StockShape("Bottom half", ((0, 0.5), (1, 0.5), (1, 1), (0, 1))),
    "left_half": StockShape("Left half", ((0, 0), (0.5, 0), (0.5, 1), (0, 1))),
    "right_half": StockShape("Right half", ((0.5, 0), (1, 0), (1, 1), (0.5, 1))),
    "platform": StockShape("Thin platform", ((0, 0), (1, 0), (1, 0.25), (0, 0.25))),
    "slope_up": StockShape("Slope up", ((1, 0), (1, 1), (0, 1))),
    "slope_down": StockShape("Slope down", ((0, 0), (1, 1), (0, 1))),
    "slope_up_low": StockShape("Gentle slope up, low", ((1, 0.5), (1, 1), (0, 1))),
    "slope_up_high": StockShape("Gentle slope up, high", ((0, 0.5), (1, 0), (1, 1), (0, 1))),
    "slope_down_high": StockShape("Gentle slope down, high", ((0, 0), (1, 0.5), (1, 1), (0, 1))),
    "slope_down_low": StockShape("Gentle slope down, low", ((0, 0.5), (1, 1), (0, 1))),
    "ceiling_up": StockShape("Ceiling up", ((0, 0), (1, 0), (0, 1))),
    "ceiling_down": StockShape("Ceiling down", ((0, 0), (1, 0), (1, 1))),
}
"""Up and down are as seen from left to right."""


def solid_zones(frame: Frame) -> list[Zone]:
    return [zone for zone in frame.zones if zone.kind == "solid"]


def tile_zone(frame: Frame) -> Zone:
    """Returns the zone that is the tile's shape: `hull`, else its first solid zone, else a new `hull`."""
    return frame.zone("hull") or next(iter(solid_zones(frame)), Zone("hull"))


def with_stock_shape(frame: Frame, shape: str) -> Frame:
    """Returns the frame with a stock shape, on whole pixels, in place of the area of its `tile_zone`."""
    old, (width, height) = unlocked(tile_zone(frame)), frame.size
    corners = [(round(u * width), round(v * height)) for u, v in STOCK_SHAPES[shape].corners]
    area = shapely.Polygon([frame.to_hull(*corner) for corner in corners])
    if not area.area:
        raise HitboxError(f"“{frame.name}” is too small for that shape.")
    editor = {key: value for key, value in old.editor.items() if key != "fit"}
    frame = with_area(frame, replace(old, circles=(), hidden=False, editor=editor), area, share=False)
    zone = tile_zone(frame)
    return frame.with_zone(replace(zone, is_box=is_upright_box(frame, zone)))


def is_one_way(zone: Zone) -> bool:
    return zone.properties.get("one_way") is True


def are_one_way(frames: Iterable[Frame]) -> bool:
    """Returns whether the frames have solid zones, and all of those are one-way."""
    return {is_one_way(zone) for frame in frames for zone in solid_zones(frame)} == {True}


def require_solid(frames: Iterable[Frame]) -> None:
    if not any(map(solid_zones, frames)):
        raise HitboxError("There is no solid zone to make one-way. Fit the tiles, or give them a shape.")


def with_one_way(frame: Frame, one_way: bool) -> Frame:
    """Returns the frame with the property `one_way` set on its solid zones, or removed from them."""
    for zone in solid_zones(frame):
        others = {key: value for key, value in zone.properties.items() if key != "one_way"}
        frame = frame.with_zone(replace(zone, properties={**others, "one_way": True} if one_way else others))
    return frame
