"""Helpers that the tests of several formats share."""

import pytest

from hitbox_editor.art.frames import frame_image
from hitbox_editor.geometry.mesh import to_image, zone_area
from hitbox_editor.importers import import_path
from hitbox_editor.runtime.errors import HitboxError
from tests.importers.samples import pixels


def area(frame, name):
    return to_image(frame, zone_area(frame, frame.zone(name)))


def steps(document):
    return {animation.name: animation.frames for animation in document.animations}


def art(document):
    return {frame.name: pixels(frame_image(frame)) for frame in document.frames}


def as_art(images):
    return {name: pixels(image) for name, image in images.items()}


def codes(imported):
    return [warning.code for warning in imported.warnings]


def refusal(path, grid=None):
    with pytest.raises(HitboxError) as caught:
        import_path(path, grid)
    assert path.name in str(caught.value) and "\n" not in str(caught.value)
    return str(caught.value)


def rewrite(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
    return path
