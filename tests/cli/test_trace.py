import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw

from hitbox_editor.cli.group import cli
from hitbox_editor.runtime import Body, load
from tests.inputs import ROOT, SAMPLES, SHARED, needs_shared


@pytest.fixture(autouse=True)
def art(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("ship.png", "bolt.png", "ship.hitbox.json"):
        shutil.copy(SAMPLES / name, tmp_path)


def trace(line, code=0):
    result = CliRunner().invoke(cli, ["trace", *line.split()], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def read(path):
    with open(path, "rb") as file:
        return file.read()


def frames(path):
    return json.loads(read(path))["frames"]


def sheet(path, radii):
    image = Image.new("RGBA", (24 * len(radii), 24))
    for i, r in enumerate(radii):
        if r:
            ImageDraw.Draw(image).ellipse((24 * i + 12 - r, 12 - r, 24 * i + 11 + r, 11 + r), "red")
    image.save(path)


def test_a_folder_gets_a_file_for_each_input():
    result = trace("ship.png bolt.png -o out --vertices 10")
    assert sorted(os.listdir("out")) == ["bolt.hitbox.json", "ship.hitbox.json"]
    (frame,) = frames("out/ship.hitbox.json")
    assert frame["image"] == "../ship.png" and frame["art_hash"] and len(frame["vertices"]) <= 10
    assert [zone.name for zone in Body(load("out/ship.hitbox.json")).zones_at(0, 0)] == ["hull"]
    assert "Traced 2 frames and wrote 2 files" in result.stdout and not result.stderr


@pytest.mark.parametrize("out", ["out", "all.json"])
def test_bad_files_are_named_and_do_not_stop_the_rest(out, tmp_path):
    (tmp_path / "cut.png").write_bytes(read("ship.png")[:60])
    result = trace(f"bolt.png cut.png missing.png ship.png -o {out}", code=1)
    first, second = result.stderr.splitlines()
    assert "cut.png" in first and "missing.png" in second
    written = frames(out) if out == "all.json" else [frames(p)[0] for p in sorted((tmp_path / out).iterdir())]
    assert [(f["name"], f["zones"][0]["name"]) for f in written] == [("bolt", "hull"), ("ship", "hull")]


def test_a_hull_is_replaced_only_with_force():
    trace("ship.png -o a.json --vertices 6")
    before = read("a.json")
    assert "--force" in trace("ship.png -o a.json --vertices 12").stderr
    assert read("a.json") == before
    trace("ship.png -o a.json --vertices 12 --force")
    assert 6 < len(frames("a.json")[0]["vertices"]) <= 12


@pytest.mark.parametrize("source", ["ship.png", "ship.hitbox.json"])
def test_drawn_zones_and_points_survive(source):
    before, (drawn,) = read("ship.hitbox.json"), frames("ship.hitbox.json")
    trace(f"{source} -o .")
    assert read("ship.hitbox.json") == before
    trace(f"{source} -o . --force")
    (frame,) = frames("ship.hitbox.json")
    assert [z["name"] for z in frame["zones"]] == [*(z["name"] for z in drawn["zones"]), "hull"]
    assert frame["points"] == drawn["points"]


def test_a_frame_added_to_a_sheet_is_traced_and_the_others_keep_their_hulls():
    sheet("s.png", [5, 9])
    trace("s.png -o s.json --grid 24x24 --vertices 5")
    before = [frame["vertices"] for frame in frames("s.json")]
    sheet("s.png", [5, 7, 9])
    trace("s.png -o s.json --grid 24x24 --vertices 8")
    first, new, last = (frame["vertices"] for frame in frames("s.json"))
    assert [first, last] == before and len(new) == 8


def test_a_transparent_frame_is_empty_with_a_warning():
    Image.new("RGBA", (8, 8)).save("nothing.png")
    assert "empty" in trace("nothing.png -o n.json").stderr
    assert not Body(load("n.json")).overlaps(Body(load("ship.hitbox.json")))


def test_circles_and_simple_shapes():
    trace("ship.png -o c.json --circles 3")
    (zone,) = frames("c.json")[0]["zones"]
    assert len(zone["circles"]) == 3 and not zone["triangles"]
    trace("ship.png -o b.json --shape turned-box")
    assert len(frames("b.json")[0]["vertices"]) == 4


@pytest.mark.parametrize(
    ("flags", "width"),
    [("", 4), ("--background none", 10), ("--background #0000ff", 10), ("--background ff00ff", 4)],
)
def test_art_without_alpha(flags, width):
    image = Image.new("RGB", (10, 10), "magenta")
    image.paste("green", (3, 3, 7, 7))
    image.save("keyed.bmp")
    result = trace(f"keyed.bmp -o k.json {flags}")
    assert {x for x, _ in frames("k.json")[0]["vertices"]} == {-width / 2, width / 2}
    assert ("#ff00ff" in result.stderr) == (not flags)


def test_two_inputs_of_one_name_do_not_overwrite_each_other():
    os.mkdir("other")
    shutil.copy("bolt.png", "other/Ship.png")
    assert "Ship.png" in trace("ship.png other/Ship.png -o out", code=1).stderr
    assert [frames(f"out/{name}")[0]["image"] for name in os.listdir("out")] == ["../ship.png"]


@pytest.mark.parametrize("out", ["bolt.png", "package.json"])
def test_a_file_that_is_not_ours_is_never_overwritten(out, tmp_path):
    (tmp_path / "package.json").write_text('{"name": "game"}')
    before = read(out)
    assert out in trace(f"ship.png -o {out} --force", code=1).stderr
    assert read(out) == before


@pytest.mark.parametrize(
    "flags",
    [
        "--vertices 2",
        "--threshold 256",
        "--fit tight",
        "--circles 0",
        "--background pink",
        "--circles 2 --shape box",
    ],
)
def test_a_wrong_call_exits_2(flags):
    trace(f"ship.png -o out {flags}", code=2)
    assert not os.path.exists("out")


def run(line, **streams):
    command = [sys.executable, "-m", "hitbox_editor", "trace", *line.split()]
    return subprocess.run(
        command, env={**os.environ, "PYTHONPATH": str(ROOT), "TERM": "xterm"}, check=True, **streams
    )


def test_worker_processes_write_the_same_bytes():
    sheet("s.png", [4, 6, 8, 10])
    run("s.png -o two.json --grid 24x24 --vertices 9 --jobs 2", capture_output=True)
    trace("s.png -o one.json --grid 24x24 --vertices 9 --jobs 1")
    assert read("one.json") == read("two.json")


def test_a_terminal_shows_progress():
    reader, terminal = pytest.importorskip("pty").openpty()
    try:
        run("ship.png bolt.png -o out --shape box", stderr=terminal, stdout=subprocess.DEVNULL)
        assert b"Tracing" in os.read(reader, 65536)
    finally:
        os.close(reader)
        os.close(terminal)


@needs_shared
def test_shapes_that_come_with_the_art_get_a_hull_beside_them():
    shutil.copy(SHARED / "sheets" / "ase-bin-official" / "slices.aseprite", ".")
    trace("slices.aseprite -o s.json")
    names = [zone["name"] for zone in frames("s.json")[0]["zones"]]
    assert len(names) > 1 and names[-1] == "hull"


@pytest.mark.parametrize("fault", ["cut", "missing"])
@pytest.mark.parametrize("bad", ["art/walk1.png", "art/walk2.png", "art/walk3.png"])
@pytest.mark.parametrize(
    "inputs",
    ["art/walk1.png art/walk2.png art/walk3.png", "art/walk1.png art/walk2.png art/walk3.png bolt.png"],
)
def test_a_bad_input_changes_nothing_of_its_work(tmp_path, inputs, bad, fault):
    os.mkdir("art")
    for number in (1, 2, 3):
        sheet(f"art/walk{number}.png", [3 * number])
    trace(f"{inputs} -o all.json --shape box")
    before, image = json.loads(read("all.json")), read(bad)
    (tmp_path / bad).write_bytes(image[:50]) if fault == "cut" else os.remove(bad)
    assert os.path.normpath(bad) in trace(f"{inputs} -o all.json --shape box --force", code=1).stderr
    during = json.loads(read("all.json"))
    assert (during["frames"], during["animations"]) == (before["frames"], before["animations"])
    (tmp_path / bad).write_bytes(image)
    trace(f"{inputs} -o all.json")
    assert json.loads(read("all.json")) == before


def test_a_bad_input_keeps_its_work_while_new_ones_are_traced(tmp_path):
    os.mkdir("art")
    sheet("art/a.png", [4])
    sheet("art/b.png", [8])
    trace("art -o all.json --shape box")
    before = frames("all.json")
    (tmp_path / "art/a.png").write_bytes(b"")
    sheet("art/c.png", [10])
    assert "a.png" in trace("art -o all.json --shape box", code=1).stderr
    *kept, new = frames("all.json")
    assert kept == before and new["name"] == "c" and new["zones"]


def test_a_stray_bad_file_is_not_remembered(tmp_path):
    (tmp_path / "notes.txt").write_text("to do")
    trace("bolt.png notes.txt ship.png -o all.json --shape box", code=1)
    assert b"notes" not in read("all.json")


def test_unrelated_art_gets_a_hull_of_its_own():
    trace("ship.png -o a.json")
    (ship,) = frames("a.json")
    assert "No longer in the source" in trace("bolt.png -o a.json").stderr
    trace("bolt.png -o b.json")
    new, old = frames("a.json")
    assert [new] == frames("b.json") and old["vertices"] == ship["vertices"] and "image" not in old


@pytest.mark.parametrize("flags", ["", "--grid 72x64"])
def test_a_sheet_keeps_the_frames_that_the_output_has_for_it(flags):
    for name in ("fighter.png", "fighter.hitbox.json"):
        shutil.copy(SAMPLES / name, ".")
    before = frames("fighter.hitbox.json")
    trace(f"fighter.png -o . {flags}")
    assert [frame for frame in frames("fighter.hitbox.json") if frame["zones"]] == before


def test_refit_keeps_each_frames_own_settings():
    trace("ship.png bolt.png -o both.json --vertices 12 --fit cover")
    data = json.loads(read("both.json"))
    trace("bolt.png -o bolt.json --circles 2")
    data["frames"][0] = frames("bolt.json")[0]
    with open("both.json", "w") as file:
        json.dump(data, file)
    trace("ship.png bolt.png -o both.json --refit")
    assert frames("both.json") == data["frames"]

    image = Image.open("ship.png").convert("RGBA")
    ImageDraw.Draw(image).rectangle((0, 0, 20, 20), fill="red")
    image.save("ship.png")
    trace("ship.png bolt.png -o both.json --refit")
    ship = frames("both.json")[1]
    assert len(ship["vertices"]) <= 12 and Body(load("both.json"), frame="ship").zones_at(-23.5, 23.5)


@pytest.mark.parametrize("noted", [None, {"shape": "outline", "vertices": "9"}, {"shape": "box", "x": 1}, 7])
def test_refit_of_a_hull_with_no_usable_settings_keeps_its_budget(noted):
    trace("ship.png -o a.json --vertices 12")
    data = json.loads(read("a.json"))
    data["frames"][0]["zones"][0]["editor"] = {"fit": noted}
    with open("a.json", "w") as file:
        json.dump(data, file)
    assert "Traced 1 frame" in trace("ship.png -o a.json --refit").output
    assert len(frames("a.json")[0]["vertices"]) == len(data["frames"][0]["vertices"]) <= 12


def test_a_budget_above_the_cap_is_used_or_the_cap_is_named(monkeypatch):
    for module in ("frame", "outline.trace"):
        monkeypatch.setattr(f"hitbox_editor.autofit.{module}.MOST_VERTICES", 8)
    said = trace("ship.png -o a.json --vertices 20").output
    needed = int(re.search(r"at most 8 vertices; the exact one needs (\d+)", said)[1])
    assert "at most" not in trace(f"ship.png -o b.json --vertices {needed}").output
    assert len(frames("b.json")[0]["vertices"]) > 20
