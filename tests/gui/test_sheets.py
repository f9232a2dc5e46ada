"""Sheets in the window: cutting, the timeline, and work across frames."""

import pytest
from PIL import Image, ImageDraw
from PySide6.QtTest import QTest

from hitbox_editor.geometry.mesh import zone_area
from tests.gui.driver import SHIFT, press


def cell(step):
    """A 10x8 patterned block that moves 2 px right with each step."""
    image = Image.new("RGBA", (32, 32))
    draw, x = ImageDraw.Draw(image), 4 + 2 * (step % 6)
    draw.rectangle((x, 12, x + 9, 19), fill="#c04020")
    draw.rectangle((x + 2, 14, x + 4, 16), fill="#ffffff")
    return image


def write_strip(path, cells):
    sheet = Image.new("RGBA", (32 * len(cells), 32))
    for index, image in enumerate(cells):
        sheet.paste(image, (32 * index, 0))
    sheet.save(path)


def cut_by(width):
    def reply(dialog):
        for field, value in (("Cell", width), ("Margin", 0), ("Spacing", 0)):
            for box in dialog.fields[field]:
                box.setValue(value)
        assert dialog.cut.cells[1] == (width, 0, width, width)
        press("Cut into frames")(dialog)

    return reply


@pytest.fixture
def walk(ui, tmp_path):
    """Six frames, with a box `body` on the first."""
    write_strip(tmp_path / "walk.png", [cell(step) for step in range(6)])
    ui.expect(cut_by(32))
    ui.open(tmp_path / "walk.png")
    ui.keys("B")
    ui.drag((-12, 4), (-2, -4))
    ui.name("body")
    ui.keys("V")
    return ui


def thumbnail(ui, column):
    strip = ui.panel("timeline").strip
    return ui.within(strip.viewport(), strip.cell(column).center())


def lefts(ui, name="body"):
    return [zone_area(f, z).bounds[0] if (z := f.zone(name)) else None for f in ui.session.document.frames]


def test_the_grid_is_guessed_and_can_be_declined(ui, art):
    def decline(dialog):
        assert dialog.grid.cell == (72, 64)
        press("Open as one sprite")(dialog)

    ui.expect(decline)
    ui.open(art("fighter", annotated=False))
    assert len(ui.session.document.frames) == 1 and not ui.panel("timeline").isVisible()
    ui.expect(press("Cut into frames"))
    ui.command("cut the image")
    assert ui.frame.size == (72, 64) and ui.panel("timeline").isVisible()


def test_one_numbered_file_offers_its_sequence_and_finds_it_again(ui, tmp_path):
    for step in (1, 2, 10):
        cell(step).save(tmp_path / f"run_{step}.png")
    ui.open(tmp_path / "run_2.png")
    ui.push("Open all 3 frames")
    ui.push("Fit all frames")
    ui.keys("Ctrl+S", "Ctrl+W")
    assert not ui.window.workspace.sessions
    ui.open(tmp_path / "run_10.png")
    assert ui.session.title == "run.hitbox.json" and lefts(ui, "hull") == [-10, -8, -4]


def test_follow_the_art_is_one_undo_step(walk):
    steps = walk.steps
    walk.push("Follow the art")
    assert lefts(walk) == pytest.approx([-12, -10, -8, -6, -4, -2], abs=0.5) and walk.steps == steps + 1


def test_copy_rename_origin_and_delete_on_a_range(walk):
    walk.keys("Ctrl+C", ".")
    walk.click(thumbnail(walk, 3), held=SHIFT)
    walk.keys("Ctrl+V")
    assert lefts(walk) == [-12, -12, -12, -12, None, None]
    walk.click((-7, 1))
    walk.expect(lambda dialog: (QTest.keyClicks(dialog.focusWidget(), "torso"), press("Rename")(dialog)))
    walk.keys("Shift+F2")
    assert lefts(walk, "torso") == [None, -12, -12, -12, None, None]
    walk.keys("Shift+O")
    walk.click((-12, -4))
    walk.command("set this origin")
    assert lefts(walk, "torso") == [None, 0, 0, 0, None, None]
    walk.drag(thumbnail(walk, 2), thumbnail(walk, 5))
    walk.keys("Ctrl+Del")
    assert lefts(walk, "torso") == [None, 0, None, None, None, None]
    assert walk.panel("timeline").strip.rows == [("zone", "body"), ("zone", "torso")]


def test_interpolate_between_two_keys(walk):
    walk.keys("Ctrl+C", ",", "Ctrl+V", "Shift+Right", "Ctrl+Shift+I")
    assert lefts(walk) == pytest.approx([-12, -10, -8, -6, -4, -2])


def test_tracing_and_copying_across_64_frames_are_one_step_each(ui, tmp_path):
    write_strip(tmp_path / "long.png", [cell(step) for step in range(64)])
    ui.expect(cut_by(32))
    ui.open(tmp_path / "long.png")
    assert len(ui.panel("timeline").strip.thumbnails) < 32
    ui.keys("Shift+A")
    assert lefts(ui, "hull") == [-12 + 2 * (step % 6) for step in range(64)] and ui.steps == 1
    ui.expect(press("Replace"))
    ui.keys("Ctrl+Shift+C")
    assert lefts(ui, "hull") == [-12] * 64 and ui.steps == 2
    ui.keys("Ctrl+Z", "Ctrl+Z")
    assert lefts(ui, "hull") == [None] * 64


def test_a_long_job_can_be_cancelled(ui, art, tmp_path):
    ship = Image.open(art("ship", annotated=False))
    for number in range(300):
        ship.rotate(number).save(tmp_path / f"turn_{number}.png")
    ui.expect(press("Open as frames"))
    ui.open(*tmp_path.glob("turn_*.png"))
    cancel = press("Cancel")
    cancel.progress = True
    ui.expect(cancel)
    ui.keys("Shift+A")
    assert "cancelled" in ui.status and ui.steps == 0


def test_make_play_and_delete_an_animation(walk):
    def fill(dialog):
        QTest.keyClicks(dialog.name, "bounce")
        assert dialog.frames.text() == "1-3"
        dialog.frames.setText("1-3, 9")
        assert not dialog.ok.isEnabled() and "9" in dialog.status.text()
        dialog.frames.setText("1-3, 2")
        dialog.durations.setText("5 10 5 10")
        dialog.loop.setChecked(False)
        press("OK")(dialog)

    walk.drag(thumbnail(walk, 1), thumbnail(walk, 3))
    walk.expect(fill)
    walk.push("New animation")
    animation = walk.session.chosen_animation
    assert (animation.name, animation.frames, animation.durations_ms) == (
        "bounce",
        (1, 2, 3, 2),
        (5, 10, 5, 10),
    )
    shown = []
    walk.session.changed.connect(lambda: shown.append(walk.session.index))
    walk.keys("P")
    walk.wait(lambda: not walk.panel("timeline").playing)
    assert shown == [2, 3, 2]
    walk.push("Delete the animation")
    assert "bounce" not in [each.name for each in walk.session.document.animations]


def test_onion_skin_shows_the_neighbours(walk):
    spot = walk.canvas.mapping.to_screen((6.5, -2.5)).toPoint()
    before = walk.canvas.grab().toImage().pixelColor(spot)
    walk.keys("Shift+P")
    assert walk.canvas.grab().toImage().pixelColor(spot).red() > before.red() + 15


def test_hulls_stay_with_their_art_when_a_frame_is_inserted_on_disk(walk, tmp_path):
    walk.keys("Ctrl+F")
    before, cells = lefts(walk), [cell(step) for step in range(6)]
    write_strip(tmp_path / "walk.png", [*cells[:2], cell(0).rotate(90), *cells[2:]])
    walk.wait(lambda: len(walk.session.document.frames) == 7)
    assert lefts(walk) == [*before[:2], None, *before[2:]]
