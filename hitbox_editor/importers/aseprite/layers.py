"""The zones, points and origins that an artist has painted on layers of an Aseprite file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from hitbox_editor.art.aseprite.draw import draw_layer
from hitbox_editor.art.aseprite.file import Sprite
from hitbox_editor.autofit.arrays import Mask
from hitbox_editor.autofit.masks import fill_holes
from hitbox_editor.edits.transform import set_origin
from hitbox_editor.geometry.mesh import is_upright_box, to_hull, with_area
from hitbox_editor.geometry.plane import rounded
from hitbox_editor.importers.aseprite.annotations import user_properties
from hitbox_editor.importers.aseprite.roles import ART, IGNORE, ORIGIN, Role, chosen_pattern, layer_role
from hitbox_editor.importers.base import MAX_SHAPES, MAX_SHEET_PIXELS, Job, check_count
from hitbox_editor.importers.values import Value
from hitbox_editor.model import POINT_KINDS, ZONE_KINDS, Frame, Point, Vec, Zone
from hitbox_editor.model.names import Names
from hitbox_editor.runtime.errors import brief

_MOST_VERTICES = 64
"""An outline with more corners than this is simplified to as many."""
_LARGEST_MARKER = 9
"""Pixels across. Paint that stands for a position is a dot or a small cross."""


class _Paint(NamedTuple):
    """One layer's visible pixels on one frame, cropped, and their top-left corner."""

    mask: Mask
    corner: tuple[int, int]

    def centre(self) -> Vec:
        return (self.corner[0] + self.mask.shape[1] / 2, self.corner[1] + self.mask.shape[0] / 2)


def layer_roles(sprite: Sprite, chosen: Mapping[str, str]) -> dict[int, Role]:
    """Returns the role of each layer that has pixels, by its index. `chosen` has the user's, by pattern."""
    roles = {i: layer_role(layer.names, chosen) for i, layer in enumerate(sprite.layers) if layer.has_pixels}
    cels = sum(roles.get(i, Role(ART, "")).kind != ART for frame in sprite.frames for i in frame.cels)
    check_count(cels, sprite.path, "cels on box layers", MAX_SHAPES)
    check_count(
        cels * sprite.size[0] * sprite.size[1], sprite.path, "pixels on box layers", 4 * MAX_SHEET_PIXELS
    )
    return {
        index: role if role.is_sure or _is_markup(sprite, index, role) else role._replace(kind=ART)
        for index, role in roles.items()
    }


def _is_markup(sprite: Sprite, layer: int, role: Role) -> bool:
    """Returns whether a layer has one colour on each frame: a box or overlay for a zone, else a mark."""
    painted = False
    for index, frame in enumerate(sprite.frames):
        if layer in frame.cels and (
            paint := _cropped((pixels := draw_layer(sprite, index, layer))[..., 3] > 0)
        ):
            colours = pixels[pixels[..., 3] > 0][:, :3]
            if role.kind in ZONE_KINDS:
                is_overlay = not sprite.layers[layer].shown or sprite.layers[layer].opacity < 255
                fits = is_overlay or (min(paint.mask.shape) > 2 and bool(fill_holes(paint.mask).all()))
            else:
                fits = max(paint.mask.shape) <= _LARGEST_MARKER
            if not fits or (colours != colours[0]).any():
                return False
            painted = True
    return painted


def with_painted_items(
    job: Job, sprite: Sprite, frames: Sequence[Frame], chosen: Mapping[str, str]
) -> tuple[Frame, ...]:
    """Returns the frames with what the box and point layers hold, and without those layers in their art."""
    roles = layer_roles(sprite, chosen)
    _warn(job, sprite, roles, chosen)
    roles = {index: role for index, role in roles.items() if role.kind != ART}
    without = tuple(dict.fromkeys(sprite.layers[index].path for index in roles))
    result = [replace(frame, without_layers=without) for frame in frames]
    names = Names()
    for name in dict.fromkeys(name for frame in frames for name in frame.item_names()):
        names.take(name)
    # Origins come first, as positions are measured from them.
    for layer, role in sorted(roles.items(), key=lambda pair: pair[1].kind != ORIGIN):
        if role.kind == ORIGIN:
            result = _with_origins(result, list(_paints(sprite, layer, frames)))
        elif role.kind != IGNORE:
            role = role._replace(name=names.take(role.name))
            for index, paint in enumerate(_paints(sprite, layer, frames)):
                if paint is not None:
                    owners = (sprite.layers[layer], sprite.frames[frames[index].image_frame or 0].cels[layer])
                    shared, own = (user_properties(Value(each.user_data, job.path)) for each in owners)
                    result[index] = _with_item(result[index], role, paint, {**shared, **own})
    return tuple(result)


def _warn(job: Job, sprite: Sprite, roles: Mapping[int, Role], chosen: Mapping[str, str]) -> None:
    for index, role in roles.items():
        layer = sprite.layers[index]
        if role.kind == ART and not role.is_sure and layer.shown:
            text = "is taken as art, as its paint is no plain box or dot; give it a role if it is one"
            job.warn("layer-is-art", f"layer {brief(layer.path)} {text}")
        elif (
            role.kind == IGNORE
            and layer.names[-1].startswith("@event")
            and not chosen_pattern(layer.names, chosen)
        ):
            job.warn("layer-ignored", f"layer {brief(layer.path)} is left out of the art, and makes no event")
    for pattern, kind in chosen.items():
        if not any(chosen_pattern(sprite.layers[index].names, {pattern: kind}) for index in roles):
            known = brief([sprite.layers[index].path for index in roles], 200)
            job.warn("no-such-layer", f"has no layer {brief(pattern)}; its layers are {known}")


def _cropped(mask: Mask) -> _Paint | None:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return None
    return _Paint(
        mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy(), (int(columns[0]), int(rows[0]))
    )


def _paints(sprite: Sprite, layer: int, frames: Sequence[Frame]) -> Iterator[_Paint | None]:
    """Yields a layer's paint on each frame, which may be a cell of a grid."""
    drawn, mask = None, None
    for frame in frames:
        if (index := frame.image_frame or 0) != drawn:
            drawn = index
            mask = (
                draw_layer(sprite, index, layer)[..., 3] > 0 if layer in sprite.frames[index].cels else None
            )
        x, y, width, height = frame.region or (0, 0, *sprite.size)
        yield None if mask is None else _cropped(mask[y : y + height, x : x + width])


def _with_origins(frames: Sequence[Frame], paints: Sequence[_Paint | None]) -> list[Frame]:
    """Returns the frames with the origin at the paint. It stays there until a later frame has paint."""
    last, result = next(filter(None, paints), None), []
    for frame, paint in zip(frames, paints, strict=True):
        last = paint or last
        result.append(set_origin(frame, last.centre()) if last else frame)
    return result


def _with_item(frame: Frame, role: Role, paint: _Paint, properties: Mapping[str, object]) -> Frame:
    if role.kind in POINT_KINDS:
        return frame.with_point(
            Point(role.name, rounded(frame.to_hull(*paint.centre())), 0.0, role.kind, properties)
        )
    area = _outline(paint.mask.tobytes(), paint.mask.shape[1])
    area = shapely.transform(area, lambda positions: positions + paint.corner)
    frame = with_area(
        frame, Zone(role.name, role.kind, properties=properties), to_hull(frame, area), share=False
    )
    zone = frame.zones[-1]
    return frame.with_zone(replace(zone, is_box=is_upright_box(frame, zone)))


@lru_cache(maxsize=1024)
def _outline(pixels: bytes, width: int) -> shapely.MultiPolygon:
    """Returns the area of a mask. Cached, as each save in Aseprite reads all cels again."""
    from hitbox_editor.autofit.outline.trace import fit_outline

    return fit_outline(_filled(np.frombuffer(pixels, bool).reshape(-1, width)), _MOST_VERTICES)


def _filled(mask: Mask) -> Mask:
    """Returns the paint, filled in if it is only lines, as when a box is drawn with the rectangle tool."""
    thick = mask[:-2] & mask[1:-1] & mask[2:]
    thick = thick[:, :-2] & thick[:, 1:-1] & thick[:, 2:]
    return fill_holes(mask) if 4 * thick.sum() < mask.sum() else mask
