"""Follow the art: carry one frame's zones and points to other frames, each with its own pixels."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from hitbox_editor.art.frames import frame_image, with_art_hash
from hitbox_editor.edits.carry import frame_at, only, with_items
from hitbox_editor.edits.seams import bridge_gaps, seam_positions
from hitbox_editor.edits.vertices import join
from hitbox_editor.model import Document, Frame, Zone
from hitbox_editor.model.progress import Progress, reporting
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.tracking.locate import at_rest, locate
from hitbox_editor.tracking.pixels import Art
from hitbox_editor.tracking.refit import Refitter
from hitbox_editor.tracking.rig import build_rig


def follow_art(
    document: Document,
    source: int,
    targets: Sequence[int],
    progress: Progress | None = None,
    *,
    names: Collection[str] | None = None,
) -> Document:
    """Returns the document with the zones and points of frame `source` moved to each target's art.

    They, or only those in `names`, replace a target's own of the same names unless it has them locked or
    held. Unsure ones are flagged in its `review`. Push zones keep their position about the origin. Raises
    `HitboxError` if the source has no zones, points or art, or an image cannot be read.
    """
    annotated = frame_at(document, source)
    for index in targets:
        frame_at(document, index)
    if not annotated.is_annotated():
        raise HitboxError(f"Frame “{annotated.name}” has no zones or points to follow: draw some first.")
    for name in names or ():
        if name not in annotated.item_names():
            raise HitboxError(f"Frame “{annotated.name}” has no zone or point “{name}” to follow.")
    image = frame_image(annotated)
    art = Art(image)
    if art.is_blank:
        raise HitboxError(f"Frame “{annotated.name}” is fully transparent, so there is no art to follow.")
    chosen = annotated.item_names() if names is None else names
    pushes = {zone.name for zone in annotated.zones if zone.kind == "push"}
    # Zones that were not chosen are followed too, so that the chosen ones do not take their pixels.
    moving = only(annotated, set(annotated.item_names()) - pushes, landmarks=names is None)
    rig = build_rig(moving, art)
    refitter = Refitter(moving, rig)

    frames = list(document.frames)
    frames[source] = annotated if annotated.art_hash else with_art_hash(annotated, image)
    route = _route(document, source, set(targets) - {source})
    matches = {source: at_rest(rig)}
    for index, neighbour in reporting(route, progress):
        frame, image = frames[index], frame_image(frames[index])
        art = Art(image)
        match = matches[index] = matches[neighbour] if art.is_blank else locate(rig, art, matches[neighbour])
        free = set(chosen) - {zone.name for zone in frame.zones if zone.locked or zone.held}
        pins = seam_positions(moving, frame, free)
        items, unsure = refitter.place(frame, art, match, pins)
        review = [n for n in items.item_names() if n in unsure] if annotated.item_names() else bool(unsure)
        items = with_items(items, only(annotated, pushes))
        zones = filter(None, (items.zone(zone.name) for zone in annotated.zones))
        items = replace(items, zones=tuple(_for_frame(zone, frame) for zone in zones))
        frame = with_items(frame, only(items, free, landmarks=True), review=review)
        frame = join(frame, [vertex for vertex, at in frame.vertices.items() if at in pins.values()])
        frame = bridge_gaps(moving, frame, free, free - rig.names(match.redrawn))
        frames[index] = with_art_hash(frame, image)
    if progress is not None:
        progress(len(route), len(route))
    return replace(document, frames=tuple(frames)) if route else document


def _for_frame(zone: Zone, frame: Frame) -> Zone:
    """Returns a followed zone, not held, and with the properties that the frame has given its own."""
    own = frame.zone(zone.name)
    kept = own.properties if own and own.kind == zone.kind else {}
    return replace(zone, held=None, properties={**zone.properties, **kept})


def _route(document: Document, source: int, targets: set[int]) -> list[tuple[int, int]]:
    """Returns each target with an earlier frame to start its search from.

    That is its neighbour in an animation where there is one, and else the next frame toward the source.
    """
    neighbours: dict[int, list[int]] = defaultdict(list)
    for animation in document.animations:
        run = [index for index in animation.frames if index == source or index in targets]
        for a, b in zip(run, run[1:] + run[:1] if animation.loop else run[1:], strict=False):
            neighbours[a].append(b)
            neighbours[b].append(a)
    route, done = [], {source}

    def spread(start: int) -> None:
        queue = [start]
        for index in queue:
            for other in neighbours[index]:
                if other not in done:
                    done.add(other)
                    queue.append(other)
                    route.append((other, index))

    spread(source)
    for side in (sorted(i for i in targets if i > source), sorted(i for i in targets if i < source)[::-1]):
        for previous, index in zip([source, *side], side, strict=False):
            if index not in done:
                done.add(index)
                # Another animation starts afresh, and not from where the last one ended.
                route.append((index, source if neighbours[index] else previous))
                spread(index)
    return route
