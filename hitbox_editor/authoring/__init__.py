"""The API for scripts: document in, document out, with no Qt. See docs/scripting.md.

Paths are strings or `Path`s. Positions are pixels from the frame's origin, y up. `frames=` takes indices or
names, and means all frames when left out. A bad argument or file raises `HitboxError`.
"""

from hitbox_editor.authoring.accepting import accept
from hitbox_editor.authoring.animating import add_event, remove_animation, remove_event, set_animation
from hitbox_editor.authoring.editing import (
    add_box,
    add_circle,
    add_outline,
    add_point,
    fit,
    follow,
    remove,
    set_one_way,
    set_origin,
    set_tile_shape,
    set_zone,
    triangulate,
)
from hitbox_editor.authoring.exporting import ExportReport, export_files, export_saved
from hitbox_editor.authoring.importing import ImportReport, import_art, import_into
from hitbox_editor.authoring.output import check, check_file, export_document, render, save_document
from hitbox_editor.authoring.reaching import reach
from hitbox_editor.authoring.tracing import TraceReport, trace
from hitbox_editor.lab.reach.ranges import Reach, ReachStep
from hitbox_editor.model import Animation, Document, Event, Frame, Point, Zone
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import open_document

__all__ = [
    "Animation",
    "Document",
    "Event",
    "ExportReport",
    "Frame",
    "HitboxError",
    "ImportReport",
    "Point",
    "Problem",
    "Reach",
    "ReachStep",
    "TraceReport",
    "Zone",
    "accept",
    "add_box",
    "add_circle",
    "add_event",
    "add_outline",
    "add_point",
    "check",
    "check_file",
    "export_document",
    "export_files",
    "export_saved",
    "fit",
    "follow",
    "import_art",
    "import_into",
    "open_document",
    "reach",
    "remove",
    "remove_animation",
    "remove_event",
    "render",
    "save_document",
    "set_animation",
    "set_one_way",
    "set_origin",
    "set_tile_shape",
    "set_zone",
    "trace",
    "triangulate",
]
