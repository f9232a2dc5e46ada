"""The record, in `editor.source`, of a document's source and of its content at the last import.

Paths in it are relative to the folder of the first image. Storage rebases images whenever the file is
written, so they survive Save As and a moved project.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hitbox_editor.importers.aseprite.roles import ROLES
from hitbox_editor.importers.base import Cut, Cutting, Grid
from hitbox_editor.model import Animation, Document, Frame, Point, Vec, Zone
from hitbox_editor.storage.paths import any_case, state_path

_DECIMALS = 2
"""Decimals of a pixel in a digest: few enough that saving at another scale does not look like an edit."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """The cut that one image has to itself, and the image's size at the time."""

    cut: Cut
    size: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Source:
    paths: tuple[Path, ...]
    """One file or folder, or several files. Absolute."""
    numbered: bool = False
    """The one path stands for every file that is numbered like it."""
    grid: Cutting = None
    """For the images that are not in `sheets`."""
    sheet_size: tuple[int, int] | None = None
    """The size of the image that `grid` cut."""
    also_read: tuple[Path, ...] = ()
    art: Mapping[str, str] = field(default_factory=dict)
    """The art hash of each frame, by name."""
    digests: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The `item_digests` of each frame that was imported with annotations."""
    animations: Mapping[str, str] = field(default_factory=dict)
    """The `animation_digest` of each animation, by name."""
    sheets: Mapping[Path, Sheet] = field(default_factory=dict)
    tiles: bool = False
    """The frames are tiles, so no animations are made of rows or of numbered files."""
    shallow: bool = False
    """The record has no `deep`: a folder is read one level down, and one frame makes no animation."""
    layers: tuple[tuple[str, str], ...] | None = ()
    """The user's patterns for Aseprite layers, each with its role. With None, every layer is art."""

    def with_layers(self, roles: Mapping[str, str] | None) -> "Source":
        """Return the source with these roles after its own, or as it is for None."""
        if roles is None:
            return self
        kept = tuple(pair for pair in self.layers or () if pair[0] not in roles)
        return replace(self, layers=(*kept, *roles.items()))

    def cut_of(self, path: Path) -> Cut:
        if path in self.sheets:
            return self.sheets[path].cut
        return None if self.grid == "auto" or self.grid == "none" else self.grid

    def names(self, path: Path) -> bool:
        """Return whether a file is among the source's own, rather than one that a data file points to."""
        beside = self.numbered and path.parent == self.paths[0].parent
        return beside or not {path, *path.parents}.isdisjoint(self.paths)


def _digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:8]


def _quantised(position: Vec) -> list[int]:
    # The odd offset keeps values with few decimals away from a rounding boundary.
    return [round(value * 10**_DECIMALS + 0.0371) for value in position]


def zone_digest(frame: Frame, zone: Zone) -> str:
    corners = sorted(
        {tuple(_quantised(frame.to_image(*frame.vertices[vertex]))) for vertex in zone.vertex_ids()}
    )
    circles = sorted(
        _quantised(frame.to_image(x, y)) + _quantised((radius, 0)) for x, y, radius in zone.circles
    )
    return _digest(zone.kind, corners, circles, dict(zone.properties))


def point_digest(frame: Frame, point: Point) -> str:
    return _digest(
        point.kind,
        _quantised(frame.to_image(*point.position)),
        _quantised((point.angle, 0)),
        dict(point.properties),
    )


def item_digests(frame: Frame) -> dict[str, str]:
    """Return a digest of each zone, point, origin and set of properties, to detect edits at a reimport."""
    digests = {f"zone {zone.name}": zone_digest(frame, zone) for zone in frame.zones}
    digests |= {f"point {point.name}": point_digest(frame, point) for point in frame.points}
    if frame.origin != (frame.size[0] / 2, frame.size[1] / 2):
        digests["origin"] = _digest(_quantised(frame.origin))
    if frame.properties:
        digests["properties"] = _digest(dict(frame.properties))
    return digests


def animation_digest(document: Document, animation: Animation) -> str:
    names = [document.frames[index].name for index in animation.frames]
    return _digest(
        names, [float(ms) for ms in animation.durations_ms], animation.loop, dict(animation.properties)
    )


def _folders(document: Document) -> list[Path]:
    images = dict.fromkeys(frame.image for frame in document.frames if frame.image is not None)
    return list(dict.fromkeys(image.parent for image in images))


def with_source(document: Document, source: Source) -> Document:
    folder = next(iter(_folders(document)), None)
    record = {
        "paths": [state_path(path, folder) for path in source.paths],
        "numbered": source.numbered,
        "grid": _cut_record(source.grid),
        "sheets": {
            state_path(path, folder): {
                "grid": _cut_record(sheet.cut),
                "size": sheet.size and list(sheet.size),
            }
            for path, sheet in source.sheets.items()
        },
        "tiles": source.tiles,
        "deep": not source.shallow,
        "sheet_size": source.sheet_size and list(source.sheet_size),
        "also_read": [state_path(path, folder) for path in source.also_read],
        "art": dict(source.art),
        "marks": {name: dict(each) for name, each in source.digests.items()},
        "animations": dict(source.animations),
    }
    present = {key: value for key, value in record.items() if value}
    if source.layers is not None and (source.layers or aseprite_images(document)):
        present["layers"] = [list(pair) for pair in source.layers]
    return replace(document, editor={**document.editor, "source": present})


def source_of(document: Document) -> Source | None:
    """Return the document's record, or None if it has no valid one. Its files may no longer exist."""
    record = document.editor.get("source")
    folders = _folders(document)
    if not isinstance(record, dict) or not folders or not (stated := _texts(record.get("paths"))):
        return None
    # Frames may have been moved or dropped since, so that another image now comes first.
    folder = next((each for each in folders if os.path.exists(each / stated[0])), folders[0])

    def located(texts: Iterable[str]) -> tuple[Path, ...]:
        paths = (Path(os.path.abspath(folder / text)) for text in texts)
        return tuple(any_case(path) or path for path in paths)

    sheets = _mapping(record.get("sheets"), dict)
    return Source(
        paths=located(stated),
        numbered=record.get("numbered") is True,
        grid=record["grid"] if record.get("grid") in ("auto", "none") else _cut(record.get("grid")),
        sheets={
            path: Sheet(_cut(each.get("grid")), _pair(each.get("size")))
            for text, each in sheets.items()
            for path in located(_texts([text]))
        },
        tiles=record.get("tiles") is True,
        shallow=record.get("deep") is not True,
        layers=_layers(record.get("layers"), document),
        sheet_size=_pair(record.get("sheet_size")),
        also_read=located(_texts(record.get("also_read"))),
        art=_mapping(record.get("art"), str),
        digests={name: _mapping(each, str) for name, each in _mapping(record.get("marks"), dict).items()},
        animations=_mapping(record.get("animations"), str),
    )


def aseprite_images(document: Document) -> list[Path]:
    """Return the Aseprite files that the document's frames show."""
    images = dict.fromkeys((f.image, bool(f.without_layers)) for f in document.frames if f.image is not None)
    return [
        image for image, has_boxes in images if has_boxes or image.suffix.lower() in (".ase", ".aseprite")
    ]


def _layers(record: Any, document: Document) -> tuple[tuple[str, str], ...] | None:
    """Return the recorded roles. Aseprite art with no such record was annotated with all its layers drawn."""
    if not isinstance(record, list):
        return None if aseprite_images(document) else ()
    pairs = (pair for pair in record if isinstance(pair, list) and len(pair) == 2)
    return tuple((name, role) for name, role in pairs if isinstance(name, str) and role in ROLES)


def is_tiles(document: Document) -> bool:
    """Return whether the user has said that the document's frames are tiles."""
    record = document.editor.get("source")
    return isinstance(record, dict) and record.get("tiles") is True


def _cut_record(cut: Cutting) -> Any:
    if isinstance(cut, Grid):
        return {"cell": list(cut.cell), "margin": list(cut.margin), "spacing": list(cut.spacing)}
    return cut


def _cut(record: Any) -> Cut:
    if record == "islands":
        return "islands"
    cell, margin, spacing = (_pair(_mapping(record, list).get(key)) for key in ("cell", "margin", "spacing"))
    return cell and Grid(cell, margin or (0, 0), spacing or (0, 0))


def _texts(value: Any) -> list[str]:
    items = value if isinstance(value, list) else []
    return [item.replace("\\", "/") for item in items if isinstance(item, str) and "\0" not in item]


def _mapping(value: Any, kind: type) -> dict[str, Any]:
    return (
        {key: item for key, item in value.items() if isinstance(item, kind)}
        if isinstance(value, dict)
        else {}
    )


def _pair(value: Any) -> tuple[int, int] | None:
    if isinstance(value, list) and len(value) == 2 and all(type(item) in (int, float) for item in value):
        return (int(value[0]), int(value[1]))
    return None
