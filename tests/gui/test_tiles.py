"""Giving a tileset its collision, in the real window."""

import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from hitbox_editor import authoring as a
from hitbox_editor.importers.source import is_tiles
from tests.autofit.walker import shape_of
from tests.cli.test_sheets_and_folders import write
from tests.gui.driver import LEFT, RIGHT, SHIFT, press
from tests.gui.test_seeing import card, show


@pytest.fixture
def tileset(ui, tmp_path):
    """Four rounded tiles of 32 px, the last two half as high."""
    sheet = Image.new("RGBA", (128, 32))
    for cell, bottom in enumerate((31, 31, 15, 15)):
        ImageDraw.Draw(sheet).rounded_rectangle((32 * cell, 0, 32 * cell + 31, bottom), 6, "#603010")
    sheet.save(tmp_path / "tiles.png")
    show(ui, a.import_art(tmp_path / "tiles.png", grid=(32, 32), tiles=True))


def areas(ui):
    return [shape_of(frame).area for frame in ui.session.document.frames]


def menu_on(ui, first, last):
    overview = ui.window.centre.overview
    ui.activate()
    ui.click(card(ui, overview, first))
    ui.click(card(ui, overview, last), held=SHIFT)
    ui.click(card(ui, overview, last), which=RIGHT)


def white_pixels(widget):
    image = widget.grab().toImage()
    return Image.frombytes("RGBA", image.size().toTuple(), bytes(image.bits())).convert("L").histogram()[255]


def test_tiles_are_fitted_as_tiles_and_sprites_as_outlines(ui, tileset, art):
    ui.push("Fit all frames")
    assert areas(ui) == [1024, 1024, 512, 512]
    ui.open(art("ship", annotated=False))
    assert ui.panel("autofit").shape.currentText() == "Outline"


def test_selected_tiles_are_fitted_shaped_and_cleared_from_the_overview(ui, tileset):
    ui.keys("F3")
    menu_on(ui, 1, 3)
    ui.from_menu("Fit as tiles")
    assert areas(ui) == [0, 1024, 512, 512]
    menu_on(ui, 0, 1)
    menu = QApplication.activePopupWidget()
    QTest.keyClick(menu, Qt.Key.Key_Down)
    QTest.keyClick(menu, Qt.Key.Key_Right)
    shapes = QApplication.activePopupWidget()
    QTest.mouseClick(
        shapes, LEFT, pos=shapes.actionGeometry(ui.window.context.actions["tile_slope_up_high"]).center()
    )
    assert areas(ui) == [768, 768, 512, 512]
    menu_on(ui, 1, 2)
    ui.from_menu("No collision")
    assert areas(ui) == [768, 0, 0, 512] and ui.steps == 3


def test_one_way_is_a_toggle_that_shows_in_the_overview_and_on_the_canvas(ui, tileset):
    def one_way():
        return [frame.zones[0].properties.get("one_way") for frame in ui.session.document.frames]

    ui.keys("Shift+U")
    assert "no solid zone" in ui.status and not ui.steps
    ui.push("Fit all frames")
    ui.activate()
    plain = white_pixels(ui.canvas)
    ui.keys("Shift+U")
    assert white_pixels(ui.canvas) > plain + 200
    ui.keys("F3")
    cards = ui.window.centre.overview.grid.viewport()
    menu_on(ui, 0, 2)
    before = white_pixels(cards)
    ui.from_menu("One-way")
    assert one_way() == [True, True, True, None] and white_pixels(cards) > before + 50
    assert ui.window.context.actions["one_way"].isChecked()
    ui.activate()
    ui.keys("Shift+U")
    assert one_way() == [None] * 4
    ui.keys("Ctrl+Z", "Ctrl+Z")
    assert one_way() == [True, None, None, None]


@pytest.mark.parametrize("columns", [3, 24])
def test_the_overview_keeps_a_tilesets_rows_until_it_is_zoomed_past_them(ui, tmp_path, columns):
    def first_row():
        tops = [grid.visualRect(overview.cards.index(row)).top() for row in range(2 * columns)]
        return tops.count(tops[0])

    Image.new("RGBA", (8 * columns, 16), "#603010").save(tmp_path / "s.png")
    show(ui, a.import_art(tmp_path / "s.png", grid=(8, 8), tiles=True))
    ui.keys("F3")
    overview = ui.window.centre.overview
    grid = overview.grid
    ui.wait(lambda: first_row() == columns)
    menu_on(ui, columns, columns + 1)
    ui.from_menu("Fit as tiles")
    assert [index for index, area in enumerate(areas(ui)) if area] == [columns, columns + 1]
    grid.zoom_to(4)
    assert first_row() < columns


@pytest.mark.parametrize(("name", "tiles"), [("GrassTiles", True), ("a_tileset", True), ("reptiles", False)])
def test_a_sheet_that_is_named_as_tiles_opens_as_tiles(ui, tmp_path, name, tiles):
    write(tmp_path / f"{name}.png", range(6), columns=3)
    ui.expect(press("Cut into frames"))
    ui.open(tmp_path / f"{name}.png")
    assert is_tiles(ui.session.document) == tiles


def test_bare_art_offers_a_fit_whichever_tool_was_last_used(ui, art):
    ui.open(art("ship"))
    ui.keys("M")
    ui.open(art("bolt"))
    assert ui.window.options["tool"] == "muzzle"
    ui.open(art("asteroid_large", annotated=False))
    ui.push("Fit a hull")
    assert ui.names() == ["hull"]
