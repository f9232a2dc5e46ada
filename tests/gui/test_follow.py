"""Following with some of the zones, and tracing a colour over several frames."""

from hitbox_editor.edits.items import change_zones
from hitbox_editor.geometry.mesh import zone_area
from tests.gui.driver import SHIFT
from tests.gui.test_sheets import cell, cut_by, lefts, thumbnail, walk, write_strip  # noqa: F401


def test_follow_with_the_selected_zone_leaves_the_others(walk):  # noqa: F811
    walk.keys("B")
    walk.drag((-14, 2), (-6, -2))
    walk.name("aura")
    walk.keys("Ctrl+Shift+F")
    assert lefts(walk, "aura") == [-14, -12, -10, -8, -6, -4]
    assert lefts(walk) == [-12, *[None] * 5]


def test_a_colour_is_traced_on_the_selected_frames_that_have_it(ui, tmp_path):
    cells = [cell(0) for _ in range(5)]
    for image, width in zip(cells, (4, 8, 0, 12, 6), strict=True):
        image.paste("#40e0ff", (16, 12, 16 + width, 16))
    write_strip(tmp_path / "swing.png", cells)
    ui.expect(cut_by(32))
    ui.open(tmp_path / "swing.png")
    ui.keys("W")
    ui.click((2, 2))
    ui.wait(lambda: ui.session.proposal)
    ui.keys("Return")
    ui.name("slash")
    ui.session.edit("Kind", lambda frame: change_zones(frame, ("slash",), kind="hit"))
    ui.click(thumbnail(ui, 3), held=SHIFT)
    steps = ui.steps
    ui.keys("Shift+A")
    frames = ui.session.document.frames
    areas = [zone_area(frame, zone).area if (zone := frame.zone("slash")) else None for frame in frames]
    assert areas == [16, 32, None, 48, None] and ui.steps == steps + 1
    assert {zone.kind for frame in frames for zone in frame.zones} == {"hit"}
