"""Measuring from how far a move connects."""

from collections.abc import Iterable

from hitbox_editor.authoring import arguments as arg
from hitbox_editor.importers.naming import plain_animation
from hitbox_editor.lab.reach.ranges import Matchup, Reach, measure_reach, target_kinds
from hitbox_editor.lab.reach.stance import SIDES, Stance, stance_of, standing_frame
from hitbox_editor.model import Document, Vec
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.runtime.numeric import bounded


def reach(
    document: Document,
    animation: str | None = None,
    *,
    opponent: Document | None = None,
    pose: int | str | None = None,
    height: float = 0,
    faces: str | None = None,
    opponent_faces: str | None = None,
    feet: Vec | None = None,
    opponent_feet: Vec | None = None,
    kinds: str | Iterable[str] = "hit",
    opponent_kinds: str | Iterable[str] | None = None,
) -> Reach:
    """Returns the exact distances at which each frame of an animation connects with an opponent facing it.

    The opponent is by default the same character, standing. `pose` is one of its frames, or an animation,
    which stands for its first. `faces` and `feet` say how the art is drawn. Left out, they are the file's
    properties of those names, or else guessed.
    """
    count = len(arg.document(document).frames)
    move = next((each for each in document.animations if each.name == animation), None)
    if move is None and animation is not None:
        known = brief([each.name for each in document.animations])
        raise HitboxError(f"there is no animation {brief(animation)}; the animations are {known}")
    striking = _kinds(kinds, "kinds")
    stance = _stance(stance_of(document, striking), faces, feet, "")
    other = document if opponent is None else arg.document(opponent)
    usual = stance if other is document else stance_of(other)
    starts = {each.name: each.frames[0] for each in other.animations if each.frames}
    if isinstance(pose, str) and not any(frame.name == pose for frame in other.frames):
        pose = starts.get(pose, pose)
    if not isinstance(pose, str | None):
        pose = arg.integer(pose, "pose", 0, len(other.frames) - 1)
    frame = other.frames[standing_frame(other) if pose is None else arg.frame_indices(other, pose)[0]]
    return measure_reach(
        Matchup(
            document,
            move or plain_animation("all frames", range(count)),
            stance,
            frame,
            _stance(usual, opponent_faces, opponent_feet, "opponent_"),
            bounded(height, "height"),
            striking,
            target_kinds(frame) if opponent_kinds is None else _kinds(opponent_kinds, "opponent_kinds"),
        )
    )


def _kinds(value: object, what: str) -> tuple[str, ...]:
    return tuple(arg.text(kind, f"each of the {what}") for kind in arg.one_or_many(value))


def _stance(usual: Stance, faces: str | None, feet: Vec | None, prefix: str) -> Stance:
    if faces not in (None, *SIDES):
        raise arg.wrong(f"{prefix}faces", '"right" or "left"', faces)
    return Stance(faces or usual.faces, usual.feet if feet is None else arg.position(feet, f"{prefix}feet"))
