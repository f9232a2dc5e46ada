"""An image summed up along one axis: where its art lies, where that changes, and how it repeats."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

_FAINT_ALPHA = 16
"""Glows and shadows below this may run from one cell into the next."""
_SAMPLED_PIXELS = 2**18
"""Colours are compared on about this many pixels, in whole rows, however large the image."""
_SHORT_LEDGE = 6
"""Pixels of straight outline that any drawing has by chance."""
_NEIGHBOURS = 3
"""Boundaries on each side that a seam has to stand out from."""


@dataclass(frozen=True, slots=True)
class Profile:
    """Said of the x axis; for y, read rows for columns. Boundary `i` lies just before column `i`."""

    art: Floats
    """Pixels of art in each column."""
    joints: Floats
    """At each boundary, the rows with art on both sides."""
    ledges: Floats
    """At each boundary, the log of how much more of the silhouette's outline lies on it than beside it."""
    seams: Floats
    """At each boundary, the log of how much more the picture changes there than nearby."""
    copies: Mask
    """At each boundary, whether the columns on both sides are the same."""
    shape_repeat: Floats
    """For each shift, the correlation of the silhouette with itself."""
    detail_repeat: Floats
    """For each shift, the correlation of the edges in the picture with themselves."""
    zoom: int
    """How many times pixel art has been enlarged, else 1."""


def art_mask(image: Image.Image) -> Mask:
    """Return what is not transparent in an RGBA image or, if all is opaque, not the colour of the corner."""
    mask: Mask = np.asarray(image.getchannel("A")) >= _FAINT_ALPHA
    if mask.all():
        mask = np.zeros_like(mask)
        for name in "RGB":
            channel = np.asarray(image.getchannel(name))
            mask |= channel != channel[0, 0]
    return mask


def profiles(image: Image.Image, mask: Mask) -> tuple[Profile, Profile]:
    """Return the profiles along x and y of an RGBA image that has some art."""
    width, height = image.size
    rows = [np.asarray(image.crop((0, y, width, y + 1)))[0] for y in _sampled(mask)]
    columns = [np.asarray(image.crop((x, 0, x + 1, height)))[:, 0] for x in _sampled(mask.T)]
    return _profile(mask, np.stack(rows)), _profile(mask.T, np.stack(columns))


def _sampled(mask: Mask) -> list[int]:
    filled = np.flatnonzero(mask.any(axis=1))
    count = min(len(filled), max(16, _SAMPLED_PIXELS // mask.shape[1]))
    # Steps of the golden ratio fall in with no grid's rhythm.
    picked = np.arange(count) * 0.6180339887 % 1 * len(filled) if count < len(filled) else np.arange(count)
    return [int(row) for row in filled[picked.astype(int)]]


def _profile(mask: Mask, pixels: NDArray[np.uint8]) -> Profile:
    solid = mask[_sampled(mask)]
    planes = np.moveaxis(pixels, 2, 0).astype(np.int16) * solid
    # The root keeps a few hard outlines from outweighing a seam that runs through every row.
    change = np.sqrt(np.abs(np.diff(planes, axis=2)).sum(axis=0, dtype=np.float32))
    total = np.pad(change.sum(axis=0, dtype=np.float64), 1)
    steps = np.diff(np.flatnonzero(total))
    zoom = int(np.gcd.reduce(steps)) if len(steps) >= 8 else 1
    # Each edge is smeared over an enlarged pixel, or those would be what repeats.
    edges = np.pad(change, ((0, 0), (1, 0)))
    edges = sum((np.roll(edges, shift, axis=1) for shift in range(1, zoom)), edges)
    art = mask.sum(axis=0, dtype=np.int32).astype(np.float64)
    joints = np.pad((mask[:, 1:] & mask[:, :-1]).sum(axis=0, dtype=np.int32), 1).astype(np.float64)
    outline = np.pad(art[1:] + art[:-1] - 2 * joints[1:-1], 1) / zoom
    beside = np.maximum(np.roll(outline, zoom), np.roll(outline, -zoom))
    return Profile(
        art=art,
        joints=joints,
        ledges=np.log((outline + _SHORT_LEDGE) / (beside + _SHORT_LEDGE)).clip(0),
        seams=_seams(total),
        copies=total == 0,
        shape_repeat=_repeat(solid.astype(np.float32)),
        detail_repeat=_repeat(edges),
        zoom=zoom,
    )


def _seams(change: Floats) -> Floats:
    """Compare only boundaries where something changes, so that enlarged pixel art has no seams of its own."""
    seams = np.full(len(change), -1.0)
    changing = np.flatnonzero(change)
    if len(changing):
        values = change[changing]
        padded = np.pad(values, _NEIGHBOURS, mode="reflect")
        around = np.convolve(padded, np.ones(2 * _NEIGHBOURS + 1), "valid") - values
        seams[changing] = np.log(values * 2 * _NEIGHBOURS / around)
    return seams.clip(-1, 1.5)


def _repeat(rows: NDArray[np.float32]) -> Floats:
    """Return the normalised autocorrelation of the rows, for shifts from 0 to their length."""
    length = rows.shape[1]
    rows = rows - rows.mean(axis=1, keepdims=True)
    size = 1 << (2 * length - 1).bit_length()
    spectrum = np.fft.rfft(rows, size)
    products = np.fft.irfft((spectrum.real**2 + spectrum.imag**2).sum(axis=0, dtype=np.float64), size)
    energy = np.pad((rows**2).sum(axis=0, dtype=np.float64).cumsum(), (1, 0))
    overlap = energy[::-1] + energy[-1] - energy
    return np.asarray(2 * products[: length + 1] / (overlap + 1e-3 * energy[-1] + 1e-9))
