"""The pictures of a Tiled tileset: a grid on the frames' own sheet if they form one, else a collection."""

import itertools
from typing import Any

from hitbox_editor.art.frames import frame_image
from hitbox_editor.art.images import read_image
from hitbox_editor.exporters.base import Job
from hitbox_editor.exporters.pictures import add_picture, art_folder
from hitbox_editor.model import Frame
from hitbox_editor.model.names import Names, file_name
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import state_path

_Data = dict[str, Any]
_READABLE = (".png", ".jpg", ".jpeg", ".bmp", ".gif")
_MAX_GUTTER = 64
"""The largest margin or spacing, in pixels, that the search for a grid tries."""


def tile_art(job: Job) -> tuple[_Data, list[_Data]]:
    """Return the tileset's image fields, and a tile with its id for each frame."""
    frames = job.document.frames
    if grid := _grid(job):
        return grid
    tiles: list[_Data] = []
    names = Names(renumber=True)
    cut, bare = [], []
    images = {image: state_path(image, job.path.parent) for image in job.document.images()}
    for index, frame in enumerate(frames):
        tiles.append({"id": index})
        if frame.image is None:
            bare.append(frame.name)
            continue
        image = images[frame.image]
        if not _is_plain(frame) or frame.region not in (None, (0, 0, *frame.size)) or _is_cropped(frame):
            # Names that differ only in case are one file on Windows.
            name = file_name(frame.name.removesuffix(".png"))
            if (free := names.take(name.casefold())) != name.casefold():
                name = free
            try:
                image = add_picture(job, name, frame_image(frame))
            except HitboxError as error:
                job.warnings.append(f"tiles lack their picture: {error}")
                continue
            cut.append(frame.name)
        elif colour := frame.transparent:
            tiles[-1].update(transparentcolor=colour)
        tiles[-1].update(image=image, imagewidth=frame.size[0], imageheight=frame.size[1])
    job.warn(
        f"Tiled cannot show these frames from their own image, so they are cut out into {art_folder(job)}",
        cut,
    )
    job.warn("these frames have no image, so their tiles are blank", bare)
    width, height = (max(frame.size[axis] for frame in frames) for axis in (0, 1))
    return {"tilewidth": width, "tileheight": height, "tilecount": len(tiles), "columns": 0}, tiles


def _is_plain(frame: Frame) -> bool:
    is_readable = frame.image is not None and frame.image.suffix.lower() in _READABLE
    return (
        is_readable and frame.is_stored_upright() and not (frame.image_frame or any(frame.trim_offset or ()))
    )


def _sheet_size(frame: Frame) -> tuple[int, int] | None:
    try:
        return None if frame.image is None else read_image(frame.image).size
    except HitboxError:
        return None


def _is_cropped(frame: Frame) -> bool:
    size = _sheet_size(frame)
    return frame.region is not None if size is None else size != frame.size


def _grid(job: Job) -> tuple[_Data, list[_Data]] | None:
    frames = job.document.frames
    first = frames[0]
    corners = [
        frame.region[:2]
        for frame in frames
        if frame.region and frame.region[2:] == frame.size == first.size and frame.image == first.image
        if _is_plain(frame) and frame.transparent == first.transparent
    ]
    if len(set(corners)) < max(2, len(frames)) or not first.image or not (sheet := _sheet_size(first)):
        return None
    max_margin = min(min(corner) for corner in corners)
    for spacing, margin in itertools.product(range(_MAX_GUTTER + 1), range(min(max_margin, _MAX_GUTTER) + 1)):
        across, down = (side + spacing for side in first.size)
        if any((x - margin) % across or (y - margin) % down for x, y in corners):
            continue
        columns, rows = (sheet[0] - margin + spacing) // across, (sheet[1] - margin + spacing) // down
        cells = [((x - margin) // across, (y - margin) // down) for x, y in corners]
        if all(column < columns and row < rows for column, row in cells):
            fields = {
                "tilewidth": first.size[0],
                "tileheight": first.size[1],
                "spacing": spacing,
                "margin": margin,
                "tilecount": columns * rows,
                "columns": columns,
                "image": state_path(first.image, job.path.parent),
                "imagewidth": sheet[0],
                "imageheight": sheet[1],
            }
            if colour := first.transparent:
                fields["transparentcolor"] = colour
            return fields, [{"id": row * columns + column} for column, row in cells]
    return None
