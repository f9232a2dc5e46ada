"""Every command as a row of data. Menus, toolbars, shortcuts, the palette and the help come from here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from hitbox_editor.edits import combine
from hitbox_editor.edits.selection import Selection, everything
from hitbox_editor.gui.canvas.snapping import SNAP_MODES
from hitbox_editor.gui.commands import editing, opening, ranges, saving, viewing
from hitbox_editor.gui.shell.docks import DOCKS
from hitbox_editor.gui.tools.landmark import triangulate_selection
from hitbox_editor.gui.tools.table import TOOL_GROUPS

if TYPE_CHECKING:
    from hitbox_editor.gui.shell.window import MainWindow

Test = Callable[["MainWindow"], object]


@dataclass(frozen=True)
class Action:
    key: str
    text: str
    run: Callable[[MainWindow], object]
    """May raise `HitboxError`, which the window shows."""
    keys: str = ""
    """Shortcuts, with spaces between them."""
    icon: str = ""
    when: Test | None = None
    checked: Test | None = None
    needs_document: bool = True
    short: str = ""
    """Its text on a button."""


def _toggle(option: str, text: str, keys: str = "", icon: str = "") -> Action:
    def run(window: MainWindow) -> None:
        window.options[option] = not window.options[option]

    return Action(option, text, run, keys, icon, checked=lambda w: w.options[option])


def _choice(option: str, value: str, text: str, keys: str = "", icon: str = "", short: str = "") -> Action:
    def run(window: MainWindow) -> None:
        window.options[option] = value
        if option == "tool":
            window.canvas.setFocus()

    def checked(window: MainWindow) -> object:
        return window.options[option] == value

    return Action(f"{option}_{value}", text, run, keys, icon, None, checked, option != "theme", short)


def _dock(key: str, title: str, keys: str) -> Action:
    return Action(
        f"dock_{key}",
        f"{title} panel",
        lambda w: w.docks.toggle(key),
        keys,
        checked=lambda w: w.docks.is_open(key),
    )


def _selected(w: MainWindow) -> object:
    return w.session.selection


def _zones(w: MainWindow) -> object:
    return w.session.selection.zones


def _two_zones(w: MainWindow) -> object:
    return len(w.session.selection.zones) > 1


def _named(w: MainWindow) -> object:
    return w.session.selection.zones or w.session.selection.points


def _vertices(least: int, most: float = float("inf")) -> Test:
    return lambda w: least <= len(w.session.selection.vertices) <= most


def _marked(w: MainWindow) -> object:
    return w.session.frame.is_annotated()


def _art(w: MainWindow) -> object:
    return w.session.frame.image


def _sheet(w: MainWindow) -> object:
    return len(w.session.document.frames) > 1


def _marked_sheet(w: MainWindow) -> object:
    return _sheet(w) and _marked(w)


def _animation(w: MainWindow) -> object:
    return w.session.chosen_animation


def _combine(key: str, text: str, keys: str) -> Action:
    return Action(
        key, text, lambda w: editing.combine_zones(w, text, getattr(combine, key)), keys, when=_two_zones
    )


Group = tuple["Action | str", ...]
"""The entries between two separators. A string names a submenu that the window fills."""

# fmt: off
MENUS: dict[str, tuple[Group, ...]] = {
    "&File": (
        (
            Action("open", "Open…", opening.choose_files, "Ctrl+O", "open", needs_document=False),
            Action("open_folder", "Open a folder of frames…", opening.choose_folder, "Ctrl+Shift+O",
                   needs_document=False),
            "Open recent",
            "Open a sample",
        ),
        (
            Action("save", "Save", saving.save, "Ctrl+S", "save"),
            Action("save_as", "Save as…", saving.save_as, "Ctrl+Shift+S"),
            Action("revert", "Reload from disk", opening.revert,
                   when=lambda w: w.session.disk_digest or w.session.conflict),
        ),
        (
            Action("export", "Export…", saving.export, "Ctrl+Shift+E", "export"),
            Action("export_again", "Repeat the last export", saving.export_again, "F5 Ctrl+E"),
        ),
        (
            Action("cut_frames", "Cut the image into frames…", opening.cut_into_frames, when=_art),
            Action("import_again", "Replace the art…", opening.import_again),
            Action("locate", "Locate the image…", opening.locate_image),
        ),
        (
            Action("close", "Close", saving.close_tab, "Ctrl+W"),
            Action("quit", "Quit", lambda w: w.close(), "Ctrl+Q", needs_document=False),
        ),
    ),
    "&Edit": (
        (
            Action("undo", "Undo", editing.undo, "Ctrl+Z", "undo",
                   lambda w: w.session.history.last or w.session.proposal or w.canvas.tool.has_points()),
            Action("redo", "Redo", lambda w: w.session.redo(), "Ctrl+Shift+Z Ctrl+Y", "redo",
                   lambda w: w.session.history.next),
        ),
        (
            Action("cut", "Cut", editing.cut, "Ctrl+X", when=_selected),
            Action("copy", "Copy", editing.copy, "Ctrl+C", when=_marked),
            Action("paste", "Paste", editing.paste, "Ctrl+V"),
            Action("duplicate", "Duplicate", editing.duplicate, "Ctrl+D", "duplicate", _named),
            Action("delete", "Delete", editing.delete, "Del Backspace", "delete", _selected),
        ),
        (
            Action("select_all", "Select all", lambda w: w.session.select(everything(w.session.frame)),
                   "Ctrl+A"),
            Action("select_none", "Select nothing", lambda w: w.session.select(Selection()), "Ctrl+Shift+A"),
            Action("next_vertex", "Select the next vertex", partial(editing.step_selection, step=1),
                   "] Alt+Right"),
            Action("previous_vertex", "Select the previous vertex", partial(editing.step_selection, step=-1),
                   "[ Alt+Left"),
        ),
        (
            Action("transform", "Move, turn and scale…", editing.transform_by_numbers, "Shift+R",
                   when=_marked),
            Action("add_landmark", "Add a landmark at…", partial(editing.add_by_numbers, what="landmark"),
                   "Shift+L"),
            Action("add_muzzle", "Add a muzzle at…", partial(editing.add_by_numbers, what="muzzle"),
                   "Shift+M"),
            Action("centre_origin", "Centre the origin", editing.centre_origin),
        ),
    ),
    "&Zone": (
        (
            Action("auto_fit", "Auto-fit", viewing.auto_fit, "A", "fit", _art),
            Action("new_zone", "New zone", editing.new_zone, "Ctrl+Shift+N", "add"),
            Action("triangulate", "Triangulate",
                   lambda w: triangulate_selection(w.session, w.options["draw"]), "Ctrl+T",
                   when=lambda w: len(w.session.selection.vertices or w.session.frame.loose_ids()) >= 3),
            Action("rename", "Rename", editing.rename, "F2", when=_named),
        ),
        (
            Action("mirror", "Live mirror", editing.toggle_mirror, "Ctrl+M", "mirror",
                   checked=lambda w: w.session.frame.mirror_x is not None, short="Mirror"),
            Action("mirrored_copy", "Mirrored copy", editing.mirrored_copy, "Ctrl+Shift+M", "mirror", _named),
        ),
        (
            _combine("union", "Union", "Ctrl+U"),
            _combine("subtract", "Subtract", "Ctrl+Shift+U"),
            _combine("intersect", "Intersect", "Ctrl+I"),
            Action("close_gaps", "Close gaps", editing.close_gaps, "Ctrl+G", when=_marked),
            Action("simplify", "Simplify…", editing.simplify, "Shift+S", when=_marked),
        ),
        (
            Action("weld", "Weld vertices", editing.weld, "J", when=_vertices(1)),
            Action("detach", "Detach vertices", editing.detach, "Shift+J",
                   when=lambda w: _zones(w) or _vertices(1)(w)),
            Action("split_edge", "Insert a vertex between two", editing.split_edge, "I",
                   when=_vertices(2, 2)),
            Action("flip_edge", "Flip edge", editing.flip_edge, "E", when=_vertices(2, 2)),
            Action("remove_triangle", "Remove triangle", editing.remove_triangle, "Shift+Del",
                   when=_vertices(3, 3)),
        ),
        (
            Action("earlier", "Move up the list", partial(editing.shift_zone, step=-1), "Ctrl+Up", "up",
                   _zones),
            Action("later", "Move down the list", partial(editing.shift_zone, step=1), "Ctrl+Down", "down",
                   _zones),
            Action("hide", "Hide or show", lambda w: editing.toggle_zones(w, "hidden", "Hide or show"), "H",
                   when=_zones),
            Action("lock", "Lock or unlock", lambda w: editing.toggle_zones(w, "locked", "Lock or unlock"),
                   "Ctrl+L",
                   when=_zones),
        ),
    ),
    "&Tools": (
        *(tuple(_choice("tool", t.key, t.label, t.shortcut, t.key) for t in group) for group in TOOL_GROUPS),
        (
            _choice("draw", "new", "Draw a new zone", "1", "new", "New zone"),
            _choice("draw", "add", "Add to the current zone", "2", "join", "Add"),
            _choice("draw", "cut", "Cut a hole in the current zone", "3", "cut", "Cut out"),
        ),
        (
            *(_choice("snap", mode, f"Snap: {text.lower()}") for mode, text in SNAP_MODES.items()),
            _toggle("snap_landmarks", "Snap to landmarks", icon="magnet"),
        ),
    ),
    "F&rames": (
        (
            Action("previous_frame", "Previous frame", partial(viewing.step_frame, step=-1), ",", "previous",
                   _sheet),
            Action("next_frame", "Next frame", partial(viewing.step_frame, step=1), ".", "next", _sheet),
            Action("next_flagged", "Next marked frame", ranges.next_flagged, "N",
                   when=lambda w: w.checker.art_problems),
            Action("play", "Play", lambda w: w.timeline.play(not w.timeline.playing), "P", "play", _sheet,
                   lambda w: w.timeline.playing),
            _toggle("onion", "Onion skin", "Shift+P", "onion"),
        ),
        (
            Action("follow", "Follow the art", ranges.follow, "Ctrl+F", "follow", _marked_sheet),
            Action("copy_to_frames", "Copy all to frames", ranges.copy_to_frames, "Ctrl+Shift+C", "duplicate",
                   _marked_sheet),
            Action("interpolate", "Interpolate from first to last", ranges.interpolate, "Ctrl+Shift+I",
                   when=_sheet),
            Action("trace_frames", "Trace frames", ranges.trace_frames, "Shift+A", "fit", _sheet),
            Action("origin_to_frames", "Set this origin on frames", ranges.origin_to_frames, when=_sheet),
            Action("rename_on_frames", "Rename on frames…", ranges.rename_on_frames, "Shift+F2",
                   when=lambda w: _sheet(w) and _named(w) and len(w.session.selection) == 1),
            Action("delete_from_frames", "Delete from frames", ranges.delete_from_frames, "Ctrl+Del",
                   when=_sheet),
        ),
        (
            Action("accept_art", "Accept the art as it is", ranges.accept_art, "Ctrl+Return Ctrl+Enter",
                   when=_art),
            Action("drop_frames", "Drop the selected frames", ranges.drop_frames, when=_sheet),
        ),
        (
            Action("new_animation", "New animation…", ranges.new_animation, icon="add", when=_sheet),
            Action("edit_animation", "Edit or rename the animation…", ranges.edit_animation, icon="edit",
                   when=_animation),
            Action("delete_animation", "Delete the animation", ranges.delete_animation, icon="delete",
                   when=_animation),
        ),
    ),
    "&View": (
        (
            Action("fit_view", "Fit in the window", lambda w: w.canvas.fit(), "F", "zoom"),
            Action("actual_size", "Zoom to 100%", lambda w: w.canvas.zoom_to(1), "Ctrl+0"),
            Action("zoom_in", "Zoom in", partial(viewing.step_zoom, direction=1), "Ctrl++ Ctrl+= +"),
            Action("zoom_out", "Zoom out", partial(viewing.step_zoom, direction=-1), "Ctrl+- -"),
            _toggle("wheel_pans", "Scroll to pan, Ctrl+scroll to zoom"),
        ),
        (
            _toggle("pixel_grid", "Pixel grid", "G"),
            _toggle("triangles", "Triangles", "Shift+T"),
            _toggle("labels", "Names", "Shift+N"),
            _toggle("fit_overlay", "Missed and extra pixels", "D", "shown"),
        ),
        (
            Action("lab", "Lab", viewing.open_lab, "F6", "lab"),
            *(_dock(key, dock.title, dock.keys) for key, dock in DOCKS.items()),
            Action("focus_canvas", "Go to the canvas", lambda w: w.canvas.setFocus(), "Alt+0"),
            Action("reset_layout", "Reset the layout", lambda w: w.docks.reset()),
        ),
        (
            Action("next_tab", "Next tab", partial(viewing.step_tab, step=1), "Ctrl+Tab Ctrl+PgDown"),
            Action("previous_tab", "Previous tab", partial(viewing.step_tab, step=-1),
                   "Ctrl+Shift+Tab Ctrl+PgUp"),
        ),
        tuple(_choice("theme", name, f"{name.capitalize()} theme") for name in ("system", "light", "dark")),
    ),
    "&Help": (
        (
            Action("palette", "Find a command…", partial(viewing.list_commands, sheet=False),
                   "Ctrl+K Ctrl+Shift+P",
                   "search", needs_document=False),
            Action("shortcuts", "Shortcuts", partial(viewing.list_commands, sheet=True), "F1",
                   needs_document=False),
            Action("about", "About", viewing.about, needs_document=False),
        ),
    ),
}
# fmt: on

ACTIONS = {
    action.key: action
    for groups in MENUS.values()
    for group in groups
    for action in group
    if isinstance(action, Action)
}
