"""Whatever is on screen lies on the art that is on disk, however it got there."""

import pytest
from PIL import Image, ImageChops

from hitbox_editor.art.frames import frame_image
from hitbox_editor.gui.documents.recovery import recovery_root
from hitbox_editor.storage.recovery import Unsaved, write_unsaved
from tests.gui.driver import choose_file, press
from tests.importers.samples import aseprite_json, padded, pixels, slice_of, sprite, starling

ART = {f"walk_{seed}": sprite(seed) for seed in range(4)}
REPACKED = dict(reversed(ART.items()))


@pytest.fixture
def sheet(ui, tmp_path):
    """An atlas with a hull fitted to each frame, saved."""
    starling(tmp_path / "walk.xml", ART)
    ui.open(tmp_path / "walk.xml")
    ui.push("Fit all frames")
    ui.keys("Ctrl+S")
    return ui


def repack(ui, folder):
    starling(folder / "walk.xml", REPACKED)
    ui.wait(lambda: ui.session.document.frames[0].name == "walk_3")


def shows_the_right_art(ui):
    return {frame.name: pixels(frame_image(frame)) for frame in ui.session.document.frames} == {
        name: pixels(image) for name, image in ART.items()
    }


def hull(ui, name):
    return sorted(next(f for f in ui.session.document.frames if f.name == name).vertices.values())


def test_undo_and_redo_go_past_a_repack_without_undoing_it(sheet, tmp_path):
    before = hull(sheet, "walk_0")
    sheet.canvas.setFocus()
    sheet.keys("Ctrl+A", "Up")
    repack(sheet, tmp_path)
    sheet.keys("Ctrl+Z")
    assert hull(sheet, "walk_0") == before and shows_the_right_art(sheet)
    assert sheet.frame.name == "walk_0"
    sheet.keys("Ctrl+Y")
    assert hull(sheet, "walk_0") == [(x, y + 1) for x, y in before] and shows_the_right_art(sheet)


def test_history_follows_art_that_is_moved_and_then_repainted(ui, tmp_path):
    def change(image):
        seen = []
        ui.window.workspace.art_changed.connect(lambda: seen.append(1))
        image.save(tmp_path / "a.png")
        ui.wait(lambda: seen)

    padded(sprite(1), right=9).save(tmp_path / "a.png")
    ui.open(tmp_path / "a.png")
    ui.push("Fit a hull")
    fitted = hull(ui, "a")
    ui.canvas.setFocus()
    ui.keys("Ctrl+A", "Up", "Up")
    change(moved := padded(sprite(1), left=9))
    change(Image.merge("RGBA", (*ImageChops.invert(moved).split()[:3], moved.getchannel("A"))))
    live = ui.session.document
    assert hull(ui, "a") == [(x + 9, y + 2) for x, y in fitted]
    ui.keys("Ctrl+Z")
    assert hull(ui, "a") == [(x + 9, y + 1) for x, y in fitted]
    ui.keys("Ctrl+Z")
    assert hull(ui, "a") == [(x + 9, y) for x, y in fitted]
    ui.keys("Ctrl+Y", "Ctrl+Y")
    assert ui.session.document == live


def test_frames_that_are_away_for_a_while_keep_their_origins_and_animations(ui, tmp_path):
    (tmp_path / "walk").mkdir()
    for name, image in ART.items():
        image.save(tmp_path / "walk" / f"{name}.png")
    ui.open(tmp_path / "walk")
    ui.keys(".", "Shift+O")
    ui.click((0, -9))
    ui.expect(
        lambda dialog: (dialog.name.setText("mine"), dialog.frames.setText("2, 0"), press("OK")(dialog))
    )
    ui.push("New animation")
    for name in ("walk_1", "walk_2", "walk_3"):
        (tmp_path / "walk" / f"{name}.png").unlink()
    ui.wait(lambda: [frame.image is None for frame in ui.session.document.frames] == [False, True, True])
    for name, image in ART.items():
        image.save(tmp_path / "walk" / f"{name}.png")
    ui.wait(lambda: len(ui.session.document.images()) == 4)
    after = ui.session.document
    assert [frame.origin for frame in after.frames] == [(12, 10), (12, 19), (12, 10), (12, 10)]
    assert [each.frames for each in after.animations if each.name == "mine"] == [(2, 0)]


def test_replacing_the_art_of_a_sample_keeps_its_zones(ui, art):
    ui.push("Open the sample ship")
    names = ui.names()
    ui.expect(choose_file(copy := art("ship", annotated=False)))
    ui.command("replace the art")
    assert ui.frame.image == copy and ui.names() == names and len(names) == 5


def test_a_file_reloaded_after_a_repack(sheet, tmp_path):
    repack(sheet, tmp_path)
    sheet.command("reload from disk")
    assert shows_the_right_art(sheet)


def test_work_recovered_after_a_repack(sheet, tmp_path):
    session, before = sheet.session, hull(sheet, "walk_0")
    (recovery_root() / "dead").mkdir(parents=True)
    unsaved = Unsaved(session.document, session.title, session.path, session.disk_digest)
    write_unsaved(unsaved, recovery_root() / "dead" / "0.json")
    sheet.keys("Ctrl+W")
    starling(tmp_path / "walk.xml", REPACKED)
    sheet.expect(press("Recover"))
    sheet.window.recovery.offer(sheet.window)
    assert hull(sheet, "walk_0") == before and shows_the_right_art(sheet)


def test_a_sheet_whose_two_files_come_apart_keeps_its_hulls(sheet, tmp_path):
    before, path = sheet.session.document, tmp_path / "walk.xml"
    old = path.read_bytes()
    starling(path, REPACKED)
    new = path.read_bytes()
    path.write_bytes(old)
    sheet.wait(lambda: sheet.session.document is not before)
    half_way = sheet.session.document
    path.write_bytes(new)
    sheet.wait(lambda: sheet.session.document is not half_way)
    assert shows_the_right_art(sheet) and "Removed" not in str(sheet.session.notes) and sheet.steps == 1
    assert all(hull(sheet, frame.name) == sorted(frame.vertices.values()) for frame in before.frames)


def test_cutting_again_keeps_origins_and_animations_with_no_zone_yet(ui, art):
    ui.expect(press("Cut into frames"))
    ui.open(art("fighter", annotated=False))
    ui.keys("Shift+O")
    ui.click((-6, -31))
    ui.expect(lambda dialog: (dialog.name.setText("mine"), press("OK")(dialog)))
    ui.push("New animation")
    before = ui.session.document
    ui.expect(press("Cut into frames"))
    ui.command("cut the image")
    assert ui.session.document == before and before.frames[0].origin == (30, 63)
    assert "mine" in [animation.name for animation in before.animations]


def test_cutting_a_fresh_import_leaves_none_of_its_slices(ui, tmp_path):
    def halve(dialog):
        for box, value in zip(dialog.fields["Cell"], (12, 20), strict=True):
            box.setValue(value)
        press("Cut into frames")(dialog)

    ui.open(aseprite_json(tmp_path / "faces.json", [sprite(0)], slices=[slice_of("left", (0, 0, 0, 12, 20))]))
    assert ui.names() == ["left"]
    ui.expect(halve)
    ui.command("cut the image")
    assert all(frame.size == (12, 20) and not frame.is_annotated() for frame in ui.session.document.frames)


def test_the_repainted_notice_goes_once_every_frame_is_accepted(sheet, tmp_path):
    starling(tmp_path / "walk.xml", {**ART, "walk_0": sprite(10), "walk_1": sprite(11)})
    checker = sheet.window.context.checker
    sheet.wait(lambda: len(checker.art_problems) == 2)
    for left in (1, 0):
        assert [note.code for note in sheet.session.notes] == ["repainted"]
        sheet.keys("N", "Ctrl+Return")
        sheet.wait(lambda left=left: len(checker.art_problems) == left)
    assert not sheet.window.notice.isVisible()
