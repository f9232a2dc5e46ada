"""The Frames menu."""

from functools import partial

from hitbox_editor.gui.commands import animations, ranges, viewing
from hitbox_editor.gui.menus.action import (
    Action,
    Menu,
    has_art,
    has_named,
    has_zones,
    is_annotated_sheet,
    is_sheet,
    toggle,
)

MENU: Menu = (
    (
        Action("previous_frame", "Previous frame", partial(viewing.step_frame, step=-1), ",", "previous",
               is_sheet),
        Action("next_frame", "Next frame", partial(viewing.step_frame, step=1), ".", "next", is_sheet),
        Action("next_flagged", "Next flagged frame", ranges.next_flagged, "N",
               when=lambda ctx: ctx.checker.art_problems),
        Action("play", "Play", viewing.toggle_playing, "P", "play", is_sheet, viewing.is_playing),
        toggle("onion", "Onion skin", "Shift+P", "onion"),
    ),
    (
        Action("follow", "Follow the art", ranges.follow, "Ctrl+F", "follow", is_annotated_sheet),
        Action("follow_selected", "Follow with the selected zones", partial(ranges.follow, selected=True),
               "Ctrl+Shift+F", when=lambda ctx: is_sheet(ctx) and has_named(ctx)),
        Action("copy_to_frames", "Copy all to frames", ranges.copy_to_frames, "Ctrl+Shift+C", "duplicate",
               is_annotated_sheet),
        Action("interpolate", "Interpolate from first to last", ranges.interpolate, "Ctrl+Shift+I",
               when=is_sheet),
        Action("trace_frames", "Trace frames", ranges.trace_frames, "Shift+A", "fit", is_sheet),
        Action("refit_frames", "Refit frames with their own settings", ranges.refit_frames,
               when=lambda ctx: has_art(ctx) and ctx.session.frame.zones),
        Action("origin_to_frames", "Set this origin on frames", ranges.origin_to_frames, when=is_sheet),
        Action("rename_on_frames", "Rename on frames…", ranges.rename_on_frames, "Shift+F2",
               when=lambda ctx: is_sheet(ctx) and has_named(ctx) and len(ctx.session.selection) == 1),
        Action("delete_from_frames", "Delete from frames", ranges.delete_from_frames, "Ctrl+Del",
               when=is_sheet),
    ),
    (
        Action("hold", "Hold the same through the animation", ranges.hold, "Shift+K",
               when=lambda ctx: is_sheet(ctx) and has_zones(ctx)),
        Action("hold_everywhere", "Hold the same on all frames", partial(ranges.hold, everywhere=True),
               "Ctrl+Shift+K", when=lambda ctx: is_sheet(ctx) and has_zones(ctx)),
        Action("release", "Stop holding on the selected frames", ranges.release, when=ranges.held_names),
    ),
    (
        Action("accept_art", "Accept the art as it is", ranges.accept_art, "Ctrl+Return Ctrl+Enter",
               when=has_art),
        Action("drop_frames", "Drop the selected frames", ranges.drop_frames, when=is_sheet),
    ),
    (
        Action("set_duration", "Set the step's duration", partial(animations.type_into, lane="duration"),
               "Shift+D", when=animations.current_step),
        Action("name_events", "Name the step's events", partial(animations.type_into, lane="events"),
               "Shift+E", when=animations.current_step),
        Action("event_properties", "Event properties…", animations.event_properties,
               when=animations.has_events),
        toggle("in_ticks", "Durations in ticks"),
    ),
    (
        Action("new_animation", "New animation…", animations.new_animation, icon="add", when=is_sheet),
        Action("edit_animation", "Edit or rename the animation…", animations.edit_animation, icon="edit",
               when=lambda ctx: ctx.session.chosen_animation),
        Action("loop", "Loop the animation", animations.toggle_loop, icon="loop",
               when=lambda ctx: ctx.session.chosen_animation, checked=animations.is_looping),
        Action("delete_animation", "Delete the animation", animations.delete_animation, icon="delete",
               when=lambda ctx: ctx.session.chosen_animation),
    ),
)  # fmt: skip
