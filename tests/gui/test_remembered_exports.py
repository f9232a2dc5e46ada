"""A file with several exports, in the Export dialog."""

import json

from hitbox_editor import authoring
from tests.gui.driver import choose_file, press
from tests.gui.test_files import export_as, nudge


def listed(dialog):
    return [dialog.saved.item(row).text() for row in range(dialog.saved.count())]


def test_several_exports_are_listed_repeated_and_removed(ui, art, tmp_path):
    def once_only(dialog):
        dialog.remember.click()
        export_as("unity")(dialog)

    def remove_the_first(dialog):
        assert listed(dialog) == ["ship.hitbox.lua  ·  LÖVE", "ship.phaser.json  ·  Phaser (Matter)"]
        dialog.saved.setCurrentRow(0)
        assert (dialog.choice.target, dialog.choice.path) == ("love", outputs[0])
        dialog.remove.click()
        assert len(listed(dialog)) == 1 and dialog.choice.target == "phaser"
        press("Close")(dialog)

    def changed_by_repeating():
        before = [path.read_bytes() for path in outputs]
        nudge(ui)
        ui.keys("F5")
        return [path.read_bytes() != old for path, old in zip(outputs, before, strict=True)]

    outputs = [tmp_path / f"ship.{suffix}" for suffix in ("hitbox.lua", "phaser.json", "unity.json")]
    ui.open(art("ship"))
    for reply in (export_as("love"), export_as("phaser"), once_only):
        ui.expect(reply)
        ui.keys("Ctrl+Shift+E")
    assert changed_by_repeating() == [True, True, False]
    ui.expect(remove_the_first)
    ui.keys("Ctrl+Shift+E")
    assert changed_by_repeating() == [False, True, False]
    ui.keys("Ctrl+S")
    assert [export.written for export in authoring.export_saved(tmp_path).exports] == [()]


def test_exports_from_the_command_line_wait_for_confirmation_and_follow_save_as(ui, art, tmp_path):
    def confirm(dialog):
        assert "not confirmed" in dialog.saved.currentItem().text()
        press("Export")(dialog)

    art("ship")
    for target in ("love", "phaser"):
        authoring.export_files(tmp_path / "ship.hitbox.json", target, tmp_path / "game", remember=True)
    ui.open(tmp_path / "ship.hitbox.json")
    for _ in range(2):
        ui.expect(confirm, press("Replace"))
        ui.keys("F5")
    ui.keys("F5")
    assert "ship.hitbox.lua, ship.phaser.json" in ui.status
    (tmp_path / "enemies").mkdir()
    ui.expect(choose_file(tmp_path / "enemies" / "boss"))
    ui.keys("Ctrl+Shift+S")
    editor = json.loads((tmp_path / "enemies" / "boss.hitbox.json").read_bytes())["editor"]
    paths = [each["path"] for each in (*editor["exports"], editor["export"])]
    assert paths == ["../game/boss.hitbox.lua", "../game/boss.phaser.json"]
