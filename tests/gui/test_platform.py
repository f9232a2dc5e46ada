"""The editor on Windows and macOS: how it starts, its keys, and files that are locked, moved or far away."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

import pytest
from PIL import Image

from hitbox_editor.gui.menus import view
from hitbox_editor.storage import atomic
from tests.gui.driver import choose_file, press
from tests.gui.test_files import notice, nudge, rename_on_disk
from tests.inputs import ROOT, SAMPLES
from tests.platforms import OTHER_DRIVE, WINDOWS, any_case_disk, deep_folder, held, other_drive, windows


def ship_in(folder):
    folder.mkdir(exist_ok=True)
    for name in ("ship.png", "ship.hitbox.json"):
        shutil.copyfile(SAMPLES / name, folder / name)
    return folder / "ship.hitbox.json"


@pytest.fixture
def file(ui, tmp_path):
    ui.open(path := ship_in(tmp_path / "Art"))
    return path


def idle(ui, seconds=1):
    end = time.monotonic() + seconds
    ui.wait(lambda: time.monotonic() > end)


WINDOWED = """
import pathlib, pkgutil, sys
from PySide6.QtWidgets import QApplication
def tell_title():
    (window,) = filter(lambda each: each.isVisible(), QApplication.topLevelWidgets())
    pathlib.Path("title").write_text(window.windowTitle())
    return 0
QApplication.exec = tell_title
sys.stdout = sys.stderr = None
pkgutil.resolve_name(sys.argv.pop(1))()
"""


def test_the_program_without_a_console_opens_its_files(tmp_path):
    (entry,) = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["gui-scripts"].values()
    ship_in(tmp_path)
    python = Path(sys.executable).with_name("pythonw.exe") if WINDOWS else sys.executable
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    subprocess.run(
        [python, "-c", WINDOWED, entry, "ship.png"], cwd=tmp_path, env=environment, timeout=200, check=True
    )
    assert "ship.hitbox.json" in (tmp_path / "title").read_text()


@pytest.mark.parametrize(("system", "control"), [("darwin", "Meta"), ("win32", "Ctrl"), ("linux", "Ctrl")])
def test_tabs_are_switched_with_the_key_that_is_labelled_control(monkeypatch, system, control):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        menu = runpy.run_path(view.__file__)["MENU"]
    keys = [key for group in menu for row in group for key in row.keys.split() if key.endswith("Tab")]
    assert keys == [f"{control}+Tab", f"{control}+Shift+Tab"]


def test_control_and_tab_go_through_the_tabs(ui, art):
    control = "Meta" if sys.platform == "darwin" else "Ctrl"
    ui.open(art("ship"), art("face"), art("bolt"))
    ui.keys(f"{control}+Tab")
    assert ui.session.title == "ship.hitbox.json"
    ui.keys(f"{control}+Shift+Tab")
    assert ui.session.title == "bolt.hitbox.json"


def test_a_file_opened_by_another_case_is_the_same_tab_and_keeps_its_name(ui, file, tmp_path):
    ui.open(tmp_path / "art" / "SHIP.png")
    assert len(ui.window.workspace.sessions) == 1
    ui.keys("Ctrl+W")
    ui.open(tmp_path / "ART" / "Ship.Hitbox.json")
    assert str(ui.session.path) == str(file)


@any_case_disk
def test_save_as_stores_the_case_on_disk(ui, file, tmp_path):
    ui.keys("Ctrl+W")
    file.unlink()
    ui.open(tmp_path / "art" / "SHIP.png")
    ui.expect(choose_file(tmp_path / "new"))
    ui.keys("Ctrl+Shift+S")
    (frame,) = json.loads((tmp_path / "new.hitbox.json").read_bytes())["frames"]
    assert (frame["name"], frame["image"]) == ("ship", "Art/ship.png")


@windows
def test_saving_a_held_file_says_so_and_works_once_it_is_free(ui, file):
    before = file.read_bytes()
    nudge(ui)
    with held(file):
        ui.expect(press("Cancel"))
        ui.keys("Ctrl+S")
    assert "another program" in ui.said[-1] and ui.session.modified and file.read_bytes() == before
    ui.keys("Ctrl+S")
    assert not ui.session.modified and file.read_bytes() != before and len(os.listdir(file.parent)) == 2


@windows
@pytest.mark.parametrize("writes", [False, True], ids=["a scanner", "a writer"])
def test_a_save_waits_for_another_program_but_keeps_what_that_wrote(ui, file, monkeypatch, writes):
    theirs = file.read_bytes().replace(b'"nose"', b'"snout"')
    nudge(ui)
    with held(file, theirs if writes else None) as let_go:
        monkeypatch.setattr(atomic, "sleep", lambda seconds: seconds and let_go())
        ui.expect(*[press("Cancel")] * writes)
        ui.keys("Ctrl+S")
    assert ui.session.modified == writes == (file.read_bytes() == theirs)


@windows
def test_a_file_that_is_still_being_written_is_not_taken_for_gone(ui, file):
    with held(file, file.read_bytes().replace(b'"nose"', b'"snout"')):
        idle(ui)
        assert not notice(ui) and not ui.session.modified
    ui.wait(lambda: "snout" in ui.names())


@windows
def test_art_that_is_still_being_written_is_reloaded_once_it_is_free(ui, file):
    with held(ui.frame.image, (SAMPLES / "bolt.png").read_bytes()):
        idle(ui)
        assert not notice(ui)
    with Image.open(SAMPLES / "bolt.png") as bolt:
        ui.wait(lambda: ui.frame.size == bolt.size)


@pytest.mark.parametrize("name", ["ship.png", "ship.bmp", "ship.gif", "ship.webp"])
def test_open_art_is_not_held(ui, tmp_path, name):
    with Image.open(SAMPLES / "ship.png") as ship:
        ship.save(tmp_path / name)
    ui.open(tmp_path / name)
    assert ui.frame.image.name == name
    (tmp_path / name).unlink()


def test_a_watched_folder_is_renamed_and_comes_back(ui, file, tmp_path):
    away = file.parent.rename(tmp_path / "away")
    ui.window.watcher.look_soon()  # As when the user comes back to the window. Windows itself says nothing.
    ui.wait(lambda: notice(ui) and ui.session.modified)
    rename_on_disk(away / file.name, "nose", "snout")
    idle(ui, 0.5)
    away.rename(file.parent)
    ui.wait(lambda: "snout" in ui.names())
    assert not ui.session.modified and not notice(ui)
    rename_on_disk(file, "snout", "beak")
    ui.wait(lambda: "beak" in ui.names())


def test_a_folder_that_takes_the_place_of_a_watched_one_is_watched(ui, file, tmp_path):
    rename_on_disk(ship_in(tmp_path / "new"), "nose", "snout")
    file.parent.rename(tmp_path / "old")
    (tmp_path / "new").rename(file.parent)
    ui.window.watcher.look_soon()
    ui.wait(lambda: "snout" in ui.names())
    idle(ui, 0.5)
    rename_on_disk(file, "snout", "beak")
    ui.wait(lambda: "beak" in ui.names())


def edit_save_and_follow(ui, file):
    nudge(ui)
    ui.keys("Ctrl+S")
    assert not ui.session.modified
    rename_on_disk(file, "nose", "snout")
    ui.wait(lambda: "snout" in ui.names())


def test_a_long_path_is_saved_and_watched(ui, tmp_path, monkeypatch):
    ui.open(file := ship_in(deep_folder(tmp_path, 400, monkeypatch)))
    edit_save_and_follow(ui, file)


@other_drive
def test_saving_to_another_drive_keeps_the_art(ui, file):
    with tempfile.TemporaryDirectory(dir=OTHER_DRIVE) as there:
        ui.expect(choose_file(far := Path(there, "far.hitbox.json")))
        ui.keys("Ctrl+Shift+S", "Ctrl+W")
        assert json.loads(far.read_bytes())["frames"][0]["image"] == file.with_name("ship.png").as_posix()
        ui.open(far)
        assert ui.frame.image.is_file() and not notice(ui)
        edit_save_and_follow(ui, far)
        ui.keys("Ctrl+W")
