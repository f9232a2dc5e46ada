"""The Zone menu."""

from functools import partial

from hitbox_editor.edits import combine
from hitbox_editor.gui.commands import editing, pixels, viewing
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.menus.action import (
    Action,
    Menu,
    has_art,
    has_named,
    has_vertices,
    has_zones,
    is_annotated,
)
from hitbox_editor.gui.tools.landmark import LandmarkTool


def _combine(key: str, text: str, keys: str) -> Action:
    run = partial(editing.combine_zones, label=text, edit=getattr(combine, key))
    return Action(key, text, run, keys, when=lambda ctx: len(ctx.session.selection.zones) > 1)


def _has_landmarks(ctx: Context) -> bool:
    return len(ctx.session.selection.vertices or ctx.session.frame.loose_ids()) >= 3


def _triangulate(ctx: Context, *, convex: bool = False) -> None:
    tool = ctx.canvas.tool
    with ctx.canvas.making():
        (tool if isinstance(tool, LandmarkTool) else LandmarkTool(ctx.canvas)).finish(convex=convex)


MENU: Menu = (
    (
        Action("auto_fit", "Auto-fit", viewing.auto_fit, "A", "fit", has_art),
        Action("new_zone", "New zone", editing.new_zone, "Ctrl+Shift+N", "add"),
        Action("triangulate", "Triangulate", _triangulate, "Ctrl+T", when=_has_landmarks),
        Action("fill_convex", "Fill the convex hull", partial(_triangulate, convex=True), "Ctrl+Shift+T",
               when=_has_landmarks),
        Action("rename", "Rename", editing.rename, "F2", when=has_named),
    ),
    (
        Action("mirror", "Live mirror", editing.toggle_mirror, "Ctrl+M", "mirror",
               checked=lambda ctx: ctx.session.frame.mirror_x is not None, short="Mirror"),
        Action("mirrored_copy", "Mirrored copy", editing.mirrored_copy, "Ctrl+Shift+M", "mirror", has_named),
    ),
    (
        _combine("union", "Union", "Ctrl+U"),
        _combine("subtract", "Subtract", "Ctrl+Shift+U"),
        _combine("intersect", "Intersect", "Ctrl+I"),
        Action("close_gaps", "Close gaps", editing.close_gaps, "Ctrl+G", when=is_annotated),
        Action("grow", "Grow or shrink…", pixels.grow, "Shift+G", when=has_zones),
        Action("simplify", "Simplify…", editing.simplify, "Shift+S", when=is_annotated),
    ),
    (
        Action("weld", "Weld vertices", editing.weld, "J", when=has_vertices(1)),
        Action("detach", "Detach vertices", editing.detach, "Shift+J",
               when=lambda ctx: has_zones(ctx) or has_vertices(1)(ctx)),
        Action("split_edge", "Insert a vertex between two", editing.split_edge, "I", when=has_vertices(2, 2)),
        Action("flip_edge", "Flip edge", editing.flip_edge, "E", when=has_vertices(2, 2)),
        Action("remove_triangle", "Remove triangle", editing.remove_triangle, "Shift+Del",
               when=has_vertices(3, 3)),
    ),
    (
        Action("earlier", "Move up the list", partial(editing.shift_zone, step=-1), "Ctrl+Up", "up",
               has_zones),
        Action("later", "Move down the list", partial(editing.shift_zone, step=1), "Ctrl+Down", "down",
               has_zones),
        Action("hide", "Hide or show", lambda ctx: editing.toggle_zones(ctx, "hidden", "Hide or show"), "H",
               when=has_zones),
        Action("lock", "Lock or unlock", lambda ctx: editing.toggle_zones(ctx, "locked", "Lock or unlock"),
               "Ctrl+L", when=has_zones),
    ),
)  # fmt: skip
