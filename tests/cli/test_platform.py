"""The command line among Windows' and macOS's files: letter case, locks, drives and long paths."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from hitbox_editor.cli.group import cli
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.inputs import ROOT, SAMPLES
from tests.platforms import OTHER_DRIVE, any_case_disk, deep_folder, held, other_drive, windows


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("art/Ship.png", "Walk/Step_1.png", "Walk/Step_2.png"):
        Path(name).parent.mkdir(exist_ok=True)
        shutil.copy(SAMPLES / "bolt.png", name)
    Path("project.godot").touch()


def run(*arguments, code=0):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def text(path):
    return Path(path).read_text("utf-8")


def data(path):
    return json.loads(text(path))


@any_case_disk
@pytest.mark.parametrize(
    "inputs",
    ["art/Ship.png", "art/Ship.png --grid 8x10", "Walk", "Walk/Step_1.png Walk/Step_2.png", "Walk/*.png"],
)
def test_the_case_that_is_typed_changes_nothing_in_the_file(inputs):
    run("trace", *inputs.split(), "-o", "exact.json")
    run(
        "trace",
        *(word.swapcase() if word[0].isalpha() else word for word in inputs.split()),
        "-o",
        "typed.json",
    )
    assert text("typed.json") == text("exact.json")


@any_case_disk
def test_the_output_is_named_as_the_art_is_on_disk():
    run("trace", "ART/ship.png", "-o", "Art/")
    assert sorted(os.listdir("art")) == ["Ship.hitbox.json", "Ship.png"]
    assert data("art/Ship.hitbox.json")["frames"][0]["image"] == "Ship.png"


@pytest.mark.parametrize(
    ("target", "output", "wanted"),
    [
        ("json", "copy.json", '"art/Ship.png"'),
        ("godot3", "ship.tscn", '"res://art/Ship.png"'),
        ("godot4", "ship.tscn", '"res://art/Ship.png"'),
        ("tiled", "ship.tsx", '"art/Ship.png"'),
        ("phaser", "phaser.json", '"art/Ship.png"'),
    ],
)
def test_exports_mend_a_file_that_was_saved_with_another_case(target, output, wanted):
    run("trace", "art/Ship.png", "-o", "old.hitbox.json")
    Path("old.hitbox.json").write_text(text("old.hitbox.json").replace("art/Ship.png", "ART/ship.PNG"))
    run("export", "old.hitbox.json", "--to", target, "-o", output)
    assert wanted in text(output) and "ship.PNG" not in text(output)


@any_case_disk
def test_a_save_follows_a_rename_that_changes_only_the_case():
    run("trace", "art/Ship.png", "-o", "ship.hitbox.json")
    document = open_document("ship.hitbox.json")
    os.rename("art", "moved")
    os.rename("moved", "Art")
    save_document(document, "ship.hitbox.json")
    assert data("ship.hitbox.json")["frames"][0]["image"] == "Art/Ship.png"


def test_names_that_differ_in_case_alone_stay_apart_where_the_disk_has_both():
    if os.path.exists("art/ship.png"):
        pytest.skip("needs a disk that tells case apart")
    shutil.copy(SAMPLES / "bolt.png", "art/ship.png")
    for index, image in enumerate(("art/ship.png", "art/Ship.png")):
        run("trace", image, "-o", f"{index}.json")
        assert data(f"{index}.json")["frames"][0]["image"] == image


@windows
@pytest.mark.parametrize("writing", [False, True], ids=["read", "written"])
def test_an_output_that_another_program_holds_is_left_whole(writing):
    run("trace", "art/Ship.png", "-o", "art")
    file = Path("art/Ship.hitbox.json")
    before = file.read_bytes()
    with held(file, before if writing else None):
        said = run("trace", "art/Ship.png", "-o", "art", "--force", "--vertices", 3, code=1)
    assert "Ship.hitbox.json" in said and "another program" in said
    assert file.read_bytes() == before and len(os.listdir("art")) == 2


@windows
def test_art_that_another_program_is_writing_is_named():
    with held("art/Ship.png", (SAMPLES / "bolt.png").read_bytes()):
        said = run("trace", "art/Ship.png", "-o", "art", code=1)
    assert "Ship.png" in said and "another program" in said


@windows
def test_the_runtime_is_not_copied_over_a_module_that_is_held():
    run("runtime", ".")
    with held("hitbox_runtime/errors.py"):
        said = run("runtime", ".", code=1)
    assert "errors.py" in said and "another program" in said


@pytest.mark.parametrize("length", [242, 400], ids=["at the old limit", "beyond it"])
def test_long_paths(tmp_path, monkeypatch, length):
    folder = deep_folder(tmp_path, length, monkeypatch)
    shutil.copy("art/Ship.png", folder)
    run("trace", folder / "Ship.png", "-o", folder)
    run("check", "--strict", folder)
    run("export", folder / "Ship.hitbox.json", "--to", "tiled", "-o", folder / "ship.tsx")
    assert data(folder / "Ship.hitbox.json")["frames"][0]["image"] == "Ship.png"
    assert '"Ship.png"' in text(folder / "ship.tsx")


def test_saving_needs_no_longer_path_than_the_hitbox_file_has(monkeypatch):
    """Wine has no limit of 259 characters, so the paths are compared."""
    moves, replace = [], os.replace
    monkeypatch.setattr(os, "replace", lambda *paths: (moves.append(paths), replace(*paths)))
    run("trace", "art/Ship.png", "-o", "a.hitbox.json")
    ((temporary, target),) = moves
    assert len(str(temporary)) <= len(str(target))


@other_drive
@pytest.mark.parametrize("art", ["Ship.png", "Walk"])
def test_art_on_another_drive(art):
    with tempfile.TemporaryDirectory(dir=OTHER_DRIVE) as name:
        there = Path(name)
        shutil.move("art/Ship.png", there)
        shutil.move("Walk", there)
        run("trace", there / art.lower(), "-o", "far.hitbox.json")
        assert data("far.hitbox.json")["frames"][0]["image"].startswith((there / art).as_posix())
        run("check", "--strict", "far.hitbox.json")
        assert "copied as PNG" in run("export", "far.hitbox.json", "--to", "godot4", "-o", "far.tscn")
        assert there.name not in text("far.tscn")
        run("export", "far.hitbox.json", "--to", "json", "-o", there / "near.json")
        assert data(there / "near.json")["frames"][0]["image"].startswith(art)


FROZEN = """
import sys
sys.frozen = True
from multiprocessing import spawn
# This script stands for the bundle's program, which is also what a frozen program starts as a worker.
frozen_command = spawn.get_command_line
spawn.get_command_line = lambda **given: [sys.executable, __file__, *frozen_command(**given)[1:]]
from hitbox_editor.cli.main import main
main()
"""


@windows
def test_a_frozen_program_traces_on_several_processes():
    Path("frozen.py").write_text(FROZEN)
    command = [sys.executable, "frozen.py", "trace", "Walk", "-o", "walk.json", "--jobs", "2"]
    subprocess.run(command, check=True, timeout=200, env={**os.environ, "PYTHONPATH": str(ROOT)})
    assert [len(frame["zones"]) for frame in data("walk.json")["frames"]] == [1, 1]
