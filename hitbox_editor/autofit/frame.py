"""Fitting a zone to a frame's art, and measuring zones against it. All of it is safe on a worker thread."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import Literal

import shapely
from PIL import Image
from shapely.geometry.base import BaseGeometry

from hitbox_editor.art.frames import with_art_hash
from hitbox_editor.autofit.arrays import MODES, Mask, Mode
from hitbox_editor.autofit.circles import MOST_CIRCLES, circle_curve, circles_area, fit_circles
from hitbox_editor.autofit.keying import keyed, sheet_background, tile_background
from hitbox_editor.autofit.masks import Colour, detect_background, fill_holes, solid_mask
from hitbox_editor.autofit.measure import FitMeasures, measure_fit, measure_iou
from hitbox_editor.autofit.outline.trace import MOST_VERTICES, fit_outline
from hitbox_editor.autofit.pixels import corner_count
from hitbox_editor.autofit.simple import fit_box, fit_convex_hull, fit_rotated_box
from hitbox_editor.autofit.tiles.fit import fit_tile
from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.twins import without_twin
from hitbox_editor.geometry.mesh import to_hull, to_image, with_triangles, zone_area
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.geometry.tolerances import FILE_DECIMALS
from hitbox_editor.geometry.triangulate import triangulate
from hitbox_editor.model import Circle, Frame, Zone
from hitbox_editor.runtime.errors import HitboxError

Shape = Literal["outline", "box", "rotated_box", "circle", "convex_hull", "circles", "tile"]
SHAPES: tuple[Shape, ...] = ("outline", "box", "rotated_box", "circle", "convex_hull", "circles", "tile")

Holes = Literal["keep", "fill"]
HOLES: tuple[Holes, ...] = ("keep", "fill")


@dataclass(frozen=True, slots=True)
class FitOptions:
    """What to fit, and to which pixels. A value out of range raises `HitboxError`."""

    shape: Shape = "outline"
    vertices: int = 24
    """The most vertices over all rings, for an outline or a convex hull."""
    threshold: int = 128
    """The least alpha of a solid pixel."""
    mode: Mode = "balanced"
    """A convex hull always covers, and a tile has one way to fit."""
    holes: Holes = "keep"
    """With "fill", enclosed pixels count as solid."""
    circles: int = 4
    """The most circles, for the shape "circles"."""
    background: Colour | Literal["auto"] | None = "auto"
    """The colour that counts as empty; "auto" is the frame's picked one, or is looked for in opaque art."""
    region: tuple[float, float, float, float] | None = None
    """Only the pixels in (x, y, w, h), from the top-left corner of the untrimmed frame."""
    colour: Colour | None = None
    """Only the pixels of this colour."""

    def __post_init__(self) -> None:
        for name, allowed in (("shape", SHAPES), ("mode", MODES), ("holes", HOLES)):
            if getattr(self, name) not in allowed:
                raise HitboxError(f"{name} must be one of {', '.join(allowed)}, not {getattr(self, name)!r}")
        if self.vertices < 3:
            raise HitboxError(f"vertices must be at least 3, not {self.vertices}")
        for name, low, high in (("threshold", 0, 255), ("circles", 1, MOST_CIRCLES)):
            if not low <= getattr(self, name) <= high:
                raise HitboxError(f"{name} must be from {low} to {high}, not {getattr(self, name)}")


def fit_frame(frame: Frame, image: Image.Image, options: FitOptions, zone_name: str = "hull") -> Frame:
    """Returns the frame with the zone fitted to `image`, its untrimmed art, and with `art_hash` set.

    An existing zone keeps its index, kind and properties. With no solid pixel it is emptied, and none is
    added. The options are noted in the zone's `editor`, for a refit. A background becomes the colour key.
    The budget and the mode's guarantee hold in the saved file, whatever the origin.
    """
    chosen = options.background != "auto" or frame.background is not None
    frame, image = keyed(frame, image, frame_background(frame, image, options), chosen=chosen)
    area, circles = _fitted(frame_mask(frame, image, options), options)
    frame = with_art_hash(frame, image)
    zone = frame.zone(zone_name)
    if zone is None and area.is_empty and not circles:
        return frame
    # A fit need not be symmetric about the mirror's axis, so live mirroring must let go of the zone.
    frame = without_twin(frame, Selection(zones=(zone_name,)))
    # Rounding to the editor's grid after the move would shift the hull by the origin's off-grid part.
    as_saved = replace(frame, origin=rounded(frame.origin, FILE_DECIMALS))
    zone = replace(
        zone or Zone(zone_name),
        circles=tuple((*rounded(as_saved.to_hull(x, y), FILE_DECIMALS), radius) for x, y, radius in circles),
        is_box=options.shape == "box",
        twin=None,
        editor={**(zone.editor if zone else {}), "fit": _settings(options)},
    )
    return with_triangles(frame, zone, triangulate(to_hull(as_saved, area)), share=False)


def fit_colour(frame: Frame, image: Image.Image, options: FitOptions, zone_name: str) -> Frame:
    """Returns the frame as `fit_frame` does, but without the zone if the frame lacks `options.colour`."""
    fitted = fit_frame(frame, image, options, zone_name)
    return replace(fitted, zones=tuple(z for z in fitted.zones if z.name != zone_name or not z.is_empty()))


def _settings(options: FitOptions) -> dict[str, object]:
    """Returns the shape and each option that is not at its default, as JSON values."""
    values = {field.name: getattr(options, field.name) for field in fields(options)}
    chosen = {
        key: value for key, value in values.items() if key == "shape" or value != getattr(FitOptions(), key)
    }
    return {key: list(value) if isinstance(value, tuple) else value for key, value in chosen.items()}


def cap_note(frame: Frame, image: Image.Image, options: FitOptions) -> str | None:
    """Returns a line that names the cap on vertices if that, and not the budget, limits the outline."""
    if options.shape != "outline" or options.vertices <= MOST_VERTICES:
        return None
    exact = corner_count(frame_mask(frame, image, options))
    if exact <= options.vertices:
        return None
    return f"an outline that is not exact has at most {MOST_VERTICES} vertices; the exact one needs {exact:,}"


def frame_background(frame: Frame, image: Image.Image, options: FitOptions) -> Colour | None:
    """Returns the colour that counts as empty, if any.

    A frame of a sheet uses that of the sheet, so that an opaque tile among transparent ones stays solid, and
    the padding of a trimmed frame is not taken for alpha.
    """
    if options.background != "auto":
        return options.background
    if frame.background is not None:
        red, green, blue = bytes.fromhex(frame.background[1:])
        return (red, green, blue)
    if options.shape == "tile":
        return tile_background(frame, image)
    if frame.transparent is not None:
        return None  # The source names the key, and the art is read without it.
    if frame.image is not None and not frame.is_whole_image():
        try:
            return sheet_background(frame, frame.image)
        except HitboxError:
            pass  # The sheet has gone since the frame was cut from it.
    return detect_background(image)


def frame_mask(frame: Frame, image: Image.Image, options: FitOptions) -> Mask:
    """Returns the pixels that count as solid under these options."""
    background = frame_background(frame, image, options)
    mask = solid_mask(
        image, options.threshold, background=background, region=options.region, colour=options.colour
    )
    return fill_holes(mask) if options.holes == "fill" else mask


def measure_frame(
    frame: Frame, image: Image.Image, options: FitOptions, zone_names: Collection[str] | None = None
) -> FitMeasures:
    """Measures how well the named zones, or all of them, together fit the pixels of `frame_mask`."""
    return measure_fit(frame_mask(frame, image, options), _covered(frame, zone_names))


def frame_iou(frame: Frame, image: Image.Image, options: FitOptions, zone_names: Collection[str]) -> float:
    """Returns the `iou` of `measure_frame`, without the slower measures."""
    return measure_iou(frame_mask(frame, image, options), _covered(frame, zone_names))


def _covered(frame: Frame, zone_names: Collection[str] | None) -> BaseGeometry:
    zones = [zone for zone in frame.zones if zone_names is None or zone.name in zone_names]
    parts = [part for zone in zones for part in (zone_area(frame, zone), circles_area(zone.circles))]
    return to_image(frame, shapely.union_all(parts))


def circle_accuracies(frame: Frame, image: Image.Image, options: FitOptions, most: int = 16) -> list[float]:
    """Returns the IoU that the shape "circles" reaches with 1, 2, ... `most` circles."""
    return [fit.iou for fit in circle_curve(frame_mask(frame, image, options), most, options.mode)]


def _fitted(mask: Mask, options: FitOptions) -> tuple[BaseGeometry, tuple[Circle, ...]]:
    match options.shape:
        case "outline":
            return fit_outline(mask, options.vertices, options.mode, options.holes == "keep"), ()
        case "box":
            return fit_box(mask, options.mode), ()
        case "rotated_box":
            return fit_rotated_box(mask, options.mode), ()
        case "tile":
            return fit_tile(mask), ()
        case "convex_hull":
            return fit_convex_hull(mask, options.vertices), ()
        case "circle" | "circles":
            count = options.circles if options.shape == "circles" else 1
            return shapely.Polygon(), fit_circles(mask, count, options.mode)
