"""Giving a frame that is new in the source the origin of its neighbours."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from hitbox_editor.edits.transform import set_origin
from hitbox_editor.model import Document, Frame, Vec


def like_neighbours(document: Document, added: Collection[int], placed: Collection[int]) -> Document:
    """Returns the document with the `added` frames adjusted. `placed` are those with the user's origin.

    A frame's neighbours are the older frames of its animations or, if there are none, all older frames.
    """
    frames = list(document.frames)
    older = [index for index, frame in enumerate(frames) if index not in added and not frame.gone]
    animated = _animation_neighbours(document, added)
    for index in added:
        frame = frames[index]
        neighbours = (animated.get(index) or older) if placed and _is_centred(frame) else []
        givers = [each for each in neighbours if each in placed]
        if 2 * len(givers) > len(neighbours):
            nearest = min((frames[i].size != frame.size, abs(i - index), i) for i in givers)[-1]
            frames[index] = set_origin(frame, _origin_at(frames[nearest], frame.size))
    return replace(document, frames=tuple(frames))


def _animation_neighbours(document: Document, added: Collection[int]) -> Mapping[int, Sequence[int]]:
    found: dict[int, list[int]] = {}
    for animation in document.animations:
        members = set(animation.frames)
        older = [index for index in members if index not in added]
        for index in members.difference(older):
            found.setdefault(index, []).extend(older)
    return found


def _is_centred(frame: Frame) -> bool:
    return frame.origin == (frame.size[0] / 2, frame.size[1] / 2)


def _origin_at(frame: Frame, size: tuple[int, int]) -> Vec:
    """Returns a frame's origin for a cell of another size.

    It keeps its distance from the bottom if it lies below the centre, as feet do, else from the centre.
    """
    (x, y), (width, height) = frame.origin, frame.size
    return (x + (size[0] - width) / 2, y + (size[1] - height) / (1 if y > height / 2 else 2))
