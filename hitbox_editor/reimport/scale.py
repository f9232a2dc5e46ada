"""Detecting and following art that has been exported again at another scale."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from PIL import Image

from hitbox_editor.art.frames import NO_ART, ArtHash, art_hash
from hitbox_editor.geometry.tolerances import FILE_DECIMALS
from hitbox_editor.reimport.frame_art import FrameArt
from hitbox_editor.reimport.similarity import hull_fit, likeliest_shift, size_ratio

_VOTERS = 12
"""Frames that are looked at to tell whether a whole sheet has been scaled."""
_CORNER_SLACK = 3
"""How far a smoothing filter can spread art, in pixels of the smaller picture."""
_LEAST_FIT = 0.5
"""Intersection over union that a scaled hull needs if nothing else shows that the art was scaled."""

Pair = tuple[FrameArt, FrameArt]


def scale_factors(pairs: Sequence[Pair]) -> list[Fraction | None]:
    """Returns the scale factor from each old frame to its new art, or None where the art is not scaled.

    A canvas that has doubled around its art is not scaled. Frames with the same size ratio vote together.
    """
    ratios = [
        None if _is_same_art(old, new) else size_ratio(old.frame.size, new.frame.size) for old, new in pairs
    ]
    groups: dict[Fraction, list[Pair]] = {}
    for ratio, pair in zip(ratios, pairs, strict=True):
        if ratio is not None:
            groups.setdefault(ratio, []).append(pair)
    kept = {size_ratio(old.frame.size, new.frame.size) for old, new in pairs if _is_same_art(old, new)}
    scaled = {ratio for ratio, group in groups.items() if _vote(group, ratio) > 0 or _is_blank(group, kept)}
    return [ratio if ratio in scaled else None for ratio in ratios]


def is_exactly_scaled(old: ArtHash | None, size: tuple[int, int], new: FrameArt) -> bool:
    """Returns whether the new art, resized to `size` by nearest neighbour, is the old art."""
    art = new.pixels if old not in (None, NO_ART) else None
    return art is not None and art_hash(art.resize(size, Image.Resampling.NEAREST)) == str(old)


def rescaled(old: FrameArt, new: FrameArt, factor: Fraction) -> FrameArt:
    """Returns the old frame at the new scale. It becomes stale unless its art was scaled exactly."""

    def scale(value: float) -> float:
        return round(value * factor.numerator / factor.denominator, FILE_DECIMALS) + 0.0

    def hashed(art: ArtHash | None) -> ArtHash | None:
        if is_exactly_scaled(art, frame.size, new):
            return new.seen
        return art and ArtHash(art.digest, round(art.left * factor), round(art.top * factor))

    frame = old.frame
    scaled = replace(
        frame,
        size=new.frame.size,
        origin=(scale(frame.origin[0]), scale(frame.origin[1])),
        vertices={vertex: (scale(x), scale(y)) for vertex, (x, y) in frame.vertices.items()},
        zones=tuple(
            replace(zone, circles=tuple((scale(x), scale(y), scale(r)) for x, y, r in zone.circles))
            for zone in frame.zones
        ),
        points=tuple(replace(p, position=(scale(p.position[0]), scale(p.position[1]))) for p in frame.points),
        mirror_x=None if frame.mirror_x is None else scale(frame.mirror_x),
    )
    seen = hashed(old.seen)
    return FrameArt(scaled, seen, seen if old.fitted == old.seen else hashed(old.fitted))


def _is_same_art(old: FrameArt, new: FrameArt) -> bool:
    digests = {art.digest for art in (old.seen, old.fitted) if art and art != NO_ART}
    return new.seen is not None and new.seen.digest in digests


def _is_blank(group: Sequence[Pair], kept: set[Fraction | None]) -> bool:
    """Returns whether all the frames are blank, and no unscaled frame has the same size ratio."""
    old, new = group[0]
    return size_ratio(old.frame.size, new.frame.size) not in kept and all(
        old.seen == new.seen == NO_ART for old, new in group
    )


def _vote(group: Sequence[Pair], factor: Fraction) -> int:
    voters = [pair for pair in group if pair[1].seen != NO_ART]
    voters = [pair for pair in voters if pair[0].seen or pair[0].frame.zones] or voters
    step = -(-len(voters) // _VOTERS) or 1
    return sum(1 if _looks_scaled(old, new, factor) else -1 for old, new in voters[::step])


def _looks_scaled(old: FrameArt, new: FrameArt, factor: Fraction) -> bool:
    if any(is_exactly_scaled(art, old.frame.size, new) for art in {old.seen, old.fitted}):
        return True
    art = new.pixels
    if art is None or 1 not in (factor.numerator, factor.denominator):
        return False
    agrees = True
    if old.seen and new.seen:
        slack = _CORNER_SLACK * max(1.0, float(factor))
        corners = ((old.seen.left, new.seen.left), (old.seen.top, new.seen.top))
        agrees = all(abs(before * factor - after) <= slack for before, after in corners)
        if agrees and any(abs(before - after) > 2 * slack for before, after in corners):
            return True
    fit = hull_fit(old.frame, art, factor=factor)
    unscaled = hull_fit(old.frame, art, likeliest_shift(old.frame, art))
    return fit >= unscaled and (agrees or fit >= _LEAST_FIT)
