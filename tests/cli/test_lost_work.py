"""A command replaces only its own earlier output. `released/` holds what version 1 wrote for the bolt."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from hitbox_editor import authoring
from hitbox_editor.cli.group import cli
from hitbox_editor.exporters import EXPORTERS
from tests.inputs import SAMPLES

RELEASED = Path(__file__).with_name("released")
COMMAND = [sys.executable, "-m", "hitbox_editor"]
OTHERS_FILES = {
    "a scene": '[gd_scene format=3]\n\n[node name="Player" type="Node2D"]\n',
    "a module": "return {speed = 3}\n",
    "a tileset": '<?xml version="1.0"?>\n<tileset version="1.8" tiledversion="1.8.2" name="a"/>\n',
    "PhysicsEditor's": '{"generator_info": "", "a": {"type": "fromPhysicsEditor", "label": "a"}}',
    "Physics Body Editor's": '{"rigidBodies":[{"name":"a","imagePath":"a.png"}],"dynamicObjects":[]}',
}


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(line, code=0):
    result = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def is_refused_until_forced(line, path):
    before = Path(path).read_bytes()
    (error,) = [each for each in run(line, 1).stderr.splitlines() if each.startswith("error")]
    assert str(Path(path)) in error and "--force" in error and Path(path).read_bytes() == before
    run(f"{line} --force")
    run(line)
    return Path(path).read_bytes() != before


def test_another_hull_or_other_art_is_not_replaced():
    assert is_refused_until_forced(
        "export ship.hitbox.json --to json -o fighter.hitbox.json", "fighter.hitbox.json"
    )
    assert is_refused_until_forced(
        "export ship.hitbox.json --to love -o face.hitbox.json", "face.hitbox.json"
    )
    assert is_refused_until_forced("render ship.hitbox.json -o fighter.png", "fighter.png")
    Image.new("RGB", (400, 300), "black").save("backdrop.gif")
    assert is_refused_until_forced("render ship.hitbox.json -o backdrop.gif", "backdrop.gif")


@pytest.mark.parametrize("target", EXPORTERS)
def test_a_file_that_someone_made_is_not_replaced(target):
    for text in OTHERS_FILES.values():
        Path("theirs").write_text(text)
        assert is_refused_until_forced(f"export bolt.hitbox.json --to {target} -o theirs", "theirs")


def test_a_scene_that_has_been_given_a_script_is_not_replaced():
    script = b'\n[ext_resource type="Script" path="res://mine.gd" id="9"]\n[ext_resource'
    Path("a.tscn").write_bytes((RELEASED / "godot4.out").read_bytes().replace(b"\n[ext_resource", script, 1))
    assert is_refused_until_forced("export bolt.hitbox.json --to godot4 -o a.tscn", "a.tscn")


def test_not_even_force_replaces_an_input():
    for line in ("export ship.hitbox.json --to love -o ship.png", "render ship.hitbox.json -o ship.png"):
        assert "is one of the inputs" in run(f"{line} --force", 1).stderr


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("earlier", sorted(RELEASED.glob("*.out")), ids=lambda path: path.stem)
def test_an_export_of_the_first_release_is_replaced(earlier, line_end):
    os.mkdir("out")
    Path("out/bolt").write_bytes(earlier.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", line_end))
    bolt = authoring.add_circle(authoring.open_document("bolt.hitbox.json"), "blast", (0, 0), 9)
    authoring.save_document(bolt, "bolt.hitbox.json")
    run(f"export bolt.hitbox.json --to {earlier.stem} -o out/bolt")
    assert b"blast" in Path("out/bolt").read_bytes()


@pytest.mark.parametrize("target", EXPORTERS)
def test_an_export_follows_its_changed_source(target):
    fighter = authoring.open_document("fighter.hitbox.json")
    first = authoring.export_document(fighter, target, "out").files[Path("out")]
    moved = authoring.add_box(fighter, "crate", (0, 0, 9, 9), frames=[0])
    assert (
        authoring.export_document(moved, target, "out").files[Path("out")]
        == Path("out").read_bytes()
        != first
    )


@pytest.mark.parametrize("name", ["render.png", "render.gif"])
def test_a_picture_of_the_first_release_is_replaced(name):
    shutil.copy(RELEASED / name, name)
    run(f"render ship.hitbox.json -o {name}")
    assert Path(name).read_bytes() != (RELEASED / name).read_bytes()


@pytest.mark.parametrize(("command", "out"), [("trace", "out"), ("import", "out/")])
def test_a_hull_is_not_put_on_other_art_of_the_same_name(command, out):
    for folder, art in (("hero", "ship.png"), ("orc", "face.png")):
        os.mkdir(folder)
        shutil.copy(art, f"{folder}/idle.png")
    run("trace hero/idle.png -o out")
    assert is_refused_until_forced(f"{command} orc/idle.png -o {out}", "out/idle.hitbox.json")


@pytest.mark.parametrize(("flag", "warns"), [("", True), ("--force", False), ("--refit", False)])
def test_trace_calls_a_frame_repainted_only_if_it_keeps_the_old_hull(flag, warns):
    run("trace ship.png -o out.json --vertices 6")
    shutil.copy("face.png", "ship.png")
    assert ("Repainted" in run(f"trace ship.png -o out.json {flag}").stderr) == warns


def test_art_that_has_moved_or_been_copied_keeps_its_hull():
    run("trace ship.png -o out.json")
    hull = authoring.open_document("out.json").frames[0].vertices
    shutil.copy("ship.png", "copy.png")
    run("import copy.png -o out.json")
    repainted = Image.open("copy.png").convert("RGBA")
    repainted.putpixel((1, 1), (255, 0, 0, 255))
    os.mkdir("moved")
    repainted.save("moved/copy.png")
    os.remove("copy.png")
    run("import moved/copy.png -o out.json")
    assert authoring.open_document("out.json").frames[0].vertices == hull


def test_a_save_during_a_trace_is_kept():
    def save_meanwhile(done, total):
        authoring.save_document(edited, "ship.hitbox.json")

    edited = authoring.add_circle(authoring.open_document("ship.hitbox.json"), "shield", (0, 0), 30)
    report = authoring.trace(["ship.png", "bolt.png"], ".", force=True, progress=save_meanwhile)
    assert [problem.code for problem in report.problems if problem.severity == "error"] == ["not-written"]
    assert [path.name for path in report.written] == ["bolt.hitbox.json"]
    assert authoring.open_document("ship.hitbox.json").frames[0].zone("shield")


def group_members(group):
    rows = (path.read_text().rpartition(")")[2].split() for path in Path("/proc").glob("[0-9]*/stat"))
    try:
        return sum(row[0] != "Z" and int(row[2]) == group for row in rows)
    except OSError:  # a process ended while they were listed
        return group_members(group)


def as_in_a_terminal():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell ignores it in its background jobs


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.skipif(sys.platform != "linux", reason="lists processes through /proc")
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGINT", "SIGKILL"])
def test_a_stopped_trace_leaves_no_worker_and_no_traceback(stop):
    line = [*COMMAND, "trace", "fighter.png", "--grid", "18x16", "--jobs", "2", "-o", "out"]
    process = subprocess.Popen(
        line, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=as_in_a_terminal
    )
    wait_until(lambda: group_members(process.pid) >= 4)  # itself, the resource tracker and the workers
    # A terminal sends Ctrl+C to the whole group.
    (os.killpg if stop == "SIGINT" else os.kill)(process.pid, getattr(signal, stop))
    errors = process.communicate(timeout=60)[1]
    wait_until(lambda: group_members(process.pid) == 0)
    assert process.returncode and not os.path.exists("out")
    assert stop == "SIGKILL" or errors == "error: stopped; no file is left half written\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*COMMAND, "check", "ship.hitbox.json", "--json"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (done.returncode, done.stderr) == (1, "error: cannot write the output: No space left on device\n")
