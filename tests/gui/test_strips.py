"""A character that comes as a strip per animation, and the other ways to cut a sheet."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

from hitbox_editor.importers.source import is_tiles
from tests.cli.test_sheets_and_folders import hand_packed, write
from tests.gui.driver import LEFT, NONE, choose_file, press
from tests.reimport.test_colour_key import keyed
from tests.reimport.test_retouch_and_recolour import walker

CUT = press("Cut into frames")
HERO = {"idle": [(32, 32)] * 4, "jump": [(32, 32)], "kick": [(48, 32)] * 3}


@pytest.fixture
def hero(tmp_path):
    write(tmp_path / "hero/idle.png", range(4))
    write(tmp_path / "hero/jump.png", [9])
    write(tmp_path / "hero/kick (48x32).png", range(4, 7), (48, 32))
    return tmp_path / "hero"


def sizes(ui):
    document = ui.session.document
    return {a.name: [document.frames[index].size for index in a.frames] for a in document.animations}


def drop(ui, paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    ui.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, NONE))
    ui.wait(lambda: ui.window.workspace.sessions)


@pytest.mark.parametrize("dropped", ["folder", "files"])
def test_strips_open_as_one_character_that_survives_saving_and_new_art(ui, hero, tmp_path, dropped):
    paths = [hero] if dropped == "folder" else sorted(hero.iterdir(), reverse=True)
    ui.expect(CUT)
    drop(ui, paths)
    assert sizes(ui) == HERO and ui.session.path.name == "hero.hitbox.json"
    ui.push("Fit all frames")

    write(tmp_path / "extra/run.png", range(10, 16), (64, 64))
    ui.expect(choose_file(tmp_path / "extra/run.png"), CUT)
    ui.command("add strips")
    assert sizes(ui) == {**HERO, "run": [(64, 64)] * 6}
    ui.keys("Ctrl+S", "Ctrl+W")

    write(hero / "idle.png", [20, *range(4)])
    drop(ui, paths)
    assert sizes(ui) == {**HERO, "idle": [(32, 32)] * 5, "run": [(64, 64)] * 6}
    assert [bool(frame.zones) for frame in ui.session.document.frames] == [False] + [True] * 8 + [False] * 6


def test_cutting_a_folder_that_was_opened_uncut_cuts_every_strip(ui, hero):
    ui.expect(press("Open uncut"))
    ui.open(hero)
    assert len(ui.session.document.frames) == 3
    ui.expect(CUT)
    ui.command("cut the image")
    assert sizes(ui) == HERO


def test_one_strip_is_corrected_and_the_others_keep_their_cells(ui, hero):
    def correct(dialog):
        dialog.files.setCurrentRow(2)
        dialog.fields["Cell"][0].setValue(72)
        CUT(dialog)

    ui.expect(correct)
    ui.open(hero)
    ui.expect(CUT)
    ui.command("cut the image")
    assert sizes(ui) == {**HERO, "kick": [(72, 32)] * 2}


def test_strips_can_be_opened_separately(ui, hero):
    ui.expect(press("Open separately"), CUT)
    ui.open(hero / "idle.png", hero / "jump.png")
    assert len(ui.window.workspace.sessions) == 2


def test_a_strip_is_added_to_a_single_one(ui, hero):
    ui.expect(CUT)
    ui.open(hero / "idle.png")
    ui.push("Fit all frames")
    ui.expect(choose_file(hero / "kick (48x32).png"), CUT)
    ui.command("add strips")
    assert sizes(ui) == {"idle": HERO["idle"], "kick": HERO["kick"]} and ui.session.document.frames[3].zones
    ui.keys("Ctrl+Z")
    assert sizes(ui) == {"idle": HERO["idle"]}


def test_a_sheet_keeps_the_names_of_its_rows_when_another_is_added(ui, tmp_path):
    write(tmp_path / "moves.png", range(6), columns=3)
    write(tmp_path / "extra.png", range(6, 12), columns=3)
    ui.expect(CUT)
    ui.open(tmp_path / "moves.png")
    ui.push("Fit all frames")
    ui.expect(choose_file(tmp_path / "extra.png"), CUT)
    ui.command("add strips")
    assert list(sizes(ui)) == ["row_0", "row_1", "extra_row_0", "extra_row_1"]
    ui.keys("Ctrl+S", "Ctrl+W")
    write(tmp_path / "moves.png", range(20, 29), columns=3)
    ui.open(tmp_path / "moves.hitbox.json")
    assert set(sizes(ui)) == {"row_0", "row_1", "row_2", "extra_row_0", "extra_row_1"}


def test_the_cuts_show_on_a_magenta_sheet(ui, tmp_path):
    colours = set()

    def reply(dialog):
        picture = dialog.grab().toImage()
        colours.update(picture.pixelColor(picture.width() // 2, y).name() for y in range(picture.height()))
        CUT(dialog)

    keyed(tmp_path / "walk (24x20).png", [walker(step) for step in range(3)])
    ui.expect(reply)
    ui.open(tmp_path / "walk (24x20).png")
    assert "#ff00ff" in colours and colours & {"#000000", "#ffff00"}


def test_tiles_get_no_animations(ui, tmp_path):
    write(tmp_path / "ground.png", range(6), columns=3)
    ui.expect(lambda dialog: (dialog.tiles.click(), CUT(dialog)))
    ui.open(tmp_path / "ground.png")
    assert len(ui.session.document.frames) == 6 and not sizes(ui) and is_tiles(ui.session.document)


def test_a_hand_packed_sheet_is_offered_its_islands(ui, tmp_path):
    hand_packed(tmp_path / "s.png")
    ui.expect(CUT)
    ui.open(tmp_path / "s.png")
    assert [frame.size for frame in ui.session.document.frames] == [(24, 28), (28, 24), (35, 20)]


def test_where_the_guess_is_unsure_the_runner_up_is_one_click_away(ui, tmp_path):
    def take_the_second(dialog):
        first = list(dialog.cut.cells)
        QTest.mouseClick(dialog.likely[1], LEFT)
        assert dialog.cut.cells != first and "%" in dialog.likely[1].text()
        cells.extend(dialog.cut.cells)
        CUT(dialog)

    cells = []
    write(tmp_path / "pair.png", range(2), (24, 20))
    ui.expect(take_the_second)
    ui.open(tmp_path / "pair.png")
    assert [frame.size for frame in ui.session.document.frames] == [cell[2:] for cell in cells]
