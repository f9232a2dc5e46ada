"""Helpers that the tests of several formats share."""

from hitbox_editor.geometry.mesh import to_image, zone_area


def area(frame, name):
    return to_image(frame, zone_area(frame, frame.zone(name)))


def steps(document):
    return {animation.name: animation.frames for animation in document.animations}
