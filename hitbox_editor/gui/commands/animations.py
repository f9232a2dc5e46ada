"""Commands on animations and their steps."""

from dataclasses import replace
from typing import TYPE_CHECKING

from hitbox_editor.art.base import DEFAULT_DURATION_MS
from hitbox_editor.edits import frames
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.panels.timeline import Timeline
from hitbox_editor.model import Animation
from hitbox_editor.model.names import unique_name

if TYPE_CHECKING:
    from hitbox_editor.gui.panels.timeline.contents import Step


def new_animation(ctx: Context) -> None:
    session, document = ctx.session, ctx.session.committed
    indices = tuple(session.frame_range if len(session.frame_range) > 1 else session.sequence)
    name = unique_name("animation", {each.name for each in document.animations})
    _edit_animation(
        ctx,
        len(document.animations),
        Animation(name, indices, (DEFAULT_DURATION_MS,) * len(indices)),
    )


def edit_animation(ctx: Context) -> None:
    if (animation := ctx.session.chosen_animation) is not None:
        _edit_animation(ctx, ctx.session.document.animations.index(animation), animation)


def _edit_animation(ctx: Context, index: int, animation: Animation) -> None:
    from hitbox_editor.gui.dialogs.animation import AnimationDialog

    session = ctx.session
    session.interrupt()
    dialog = AnimationDialog(ctx.window, session.committed, index, animation, ctx.options["in_ticks"])
    if dialog.run():
        session.edit_document(
            "Edit animation", lambda document: frames.set_animation(document, index, dialog.animation)
        )
        ctx.panel(Timeline).choose(dialog.animation.name)


def is_looping(ctx: Context) -> bool:
    return (animation := ctx.session.chosen_animation) is not None and animation.loop


def toggle_loop(ctx: Context) -> None:
    if (animation := ctx.session.chosen_animation) is not None:
        index, changed = (
            ctx.session.document.animations.index(animation),
            replace(animation, loop=not animation.loop),
        )
        ctx.session.edit_document("Loop", lambda document: frames.set_animation(document, index, changed))


def delete_animation(ctx: Context) -> None:
    name = ctx.session.animation
    ctx.session.edit_document(
        "Delete animation",
        lambda document: replace(
            document, animations=tuple(each for each in document.animations if each.name != name)
        ),
    )


def current_step(ctx: Context) -> "Step | None":
    if not ctx.session.committed.animations:
        return None
    strip = ctx.panel(Timeline).strip
    return strip.contents.steps.get(strip.column)


def has_events(ctx: Context) -> bool:
    return (step := current_step(ctx)) is not None and bool(step.events)


def type_into(ctx: Context, lane: str) -> None:
    """Opens the current step's cell in the timeline's lane `duration` or `events`."""
    ctx.docks.reveal("timeline")
    strip = ctx.panel(Timeline).strip
    strip.field.ask(lane, strip.column)


def event_properties(ctx: Context) -> None:
    from hitbox_editor.gui.panels.timeline.steps import edit_event_properties

    edit_event_properties(ctx.panel(Timeline).strip)
