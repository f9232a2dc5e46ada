"""`export` as a build step: many files, remembered exports, and where those may write."""

import json
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

from hitbox_editor import authoring
from tests.cli.test_lost_work import run
from tests.inputs import SAMPLES


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """`art/hero/` and `art/orc/` each hold an `idle`."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    for folder, name in (("hero", "ship"), ("orc", "bolt")):
        os.makedirs(f"art/{folder}")
        shutil.copy(SAMPLES / f"{name}.png", f"art/{folder}")
        shutil.copy(SAMPLES / f"{name}.hitbox.json", f"art/{folder}/idle.hitbox.json")


def stamps(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.as_posix(): (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}


def remember(*records, file="art/hero/idle.hitbox.json"):
    data = json.loads(Path(file).read_bytes())
    data["editor"] = {"export": records[-1], "exports": records[:-1]}
    Path(file).write_text(json.dumps(data))


def record(path, target="love", **more):
    return {"target": target, "path": str(path), "options": {}, "on_save": False, **more}


def with_own_pictures():
    """Gives the hero a colour key, so that its exports need a copy of the art."""
    data = json.loads(Path("art/hero/idle.hitbox.json").read_bytes())
    data["frames"][0]["editor"] = {"transparent": "#ff00ff"}
    Path("art/hero/idle.hitbox.json").write_text(json.dumps(data))


def test_a_folder_keeps_its_sub_folders_and_only_what_changed_is_written():
    assert run("export art --to love -o out").stdout.endswith("2 written, 0 unchanged, 0 failed\n")
    before = stamps("out")
    assert before.keys() == {"out/hero/idle.hitbox.lua", "out/orc/idle.hitbox.lua", "out/hitbox_love.lua"}
    orc = authoring.add_circle(authoring.open_document("art/orc/idle.hitbox.json"), "blast", (0, 0), 9)
    authoring.save_document(orc, "art/orc/idle.hitbox.json")
    assert run("export art --to love -o out").stdout.endswith("1 written, 1 unchanged, 0 failed\n")
    assert [path for path, stamp in stamps("out").items() if stamp != before[path]] == [
        "out/orc/idle.hitbox.lua"
    ]


def test_bad_files_are_named_and_the_others_exported():
    Path("art/broken.hitbox.json").write_text("{")
    os.mkdir("empty")
    errors = run("export gone.hitbox.json empty art --to love -o out/", 1).stderr.splitlines()
    assert [Path(line.split(": ")[1]).name for line in errors] == [
        "gone.hitbox.json",
        "empty",
        "broken.hitbox.json",
    ]
    assert len(stamps("out")) == 3


def test_equal_names_do_not_overwrite_each_other():
    os.rename("art/orc/idle.hitbox.json", "art/orc/IDLE.hitbox.json")
    assert "is already written" in run("export art/*/*.hitbox.json --to love -o out --force", 1).stderr
    assert stamps("out").keys() == {"out/idle.hitbox.lua", "out/hitbox_love.lua"}
    assert "nose" in Path("out/idle.hitbox.lua").read_text()


@pytest.mark.parametrize(
    "line",
    [
        "art --to love -o one.lua",
        "art --to love",
        "art -o out/",
        "art --saved --scale 2",
        "art --saved --remember",
    ],
)
def test_wrong_calls(line):
    run(f"export {line}", 2)
    assert os.listdir() == ["art"]


def test_json_copies_are_not_taken_for_inputs():
    for _ in range(2):
        run("export . --to json --y-down -o out/ --remember")
    assert stamps("out").keys() == {"out/art/hero/idle.hitbox.json", "out/art/orc/idle.hitbox.json"}
    assert run("export --saved .").stdout == "0 written, 2 unchanged, 0 failed\n"
    assert "is one of the inputs" in run("export art --to json -o art --force", 1).stderr


def test_remembered_exports_are_repeated_with_their_options():
    run("export art --to unity --pixels-per-unit 16 -o game/ --remember")
    for metre in (10, 20):
        run(
            f"export art/hero/idle.hitbox.json --to box2d --pixels-per-metre {metre} -o game/a.json"
            " --remember"
        )
    first, sources = {path: Path(path).read_bytes() for path in stamps("game")}, stamps("art")
    run("export art --to unity --pixels-per-unit 16 -o game/ --remember")
    shutil.rmtree("game")
    run("export --saved . --to box2d")
    assert stamps("game").keys() == {"game/a.json", "game/hitbox_planck.js"}
    assert len(authoring.export_saved(".").written) == 3
    assert {path: Path(path).read_bytes() for path in stamps("game")} == first and stamps("art") == sources


def test_the_single_export_of_the_first_release_is_repeated_and_bad_records_are_named():
    assert "no file remembers an export" in run("export --saved art").stderr
    file = Path("art/orc/idle.hitbox.json")
    file.write_text(json.dumps({**json.loads(file.read_bytes()), "editor": {"export": record("a.lua")}}))
    remember(record("b", "cobol"), 7, record("c", options={"scale": 2}), record("d\0"), record("e.lua"))
    assert run("export --saved art", 1).stderr.count(f"error: {Path('art/hero/idle.hitbox.json')}: ") == 4
    assert os.path.exists("art/orc/a.lua") and os.path.exists("art/hero/e.lua")


@pytest.mark.parametrize(
    "way", ["..", "absolute", "similar name", "folder", "output", "loader", "depth", "picture"]
)
def test_saved_writes_nothing_outside_its_folder(tmp_path, way):
    outside = tmp_path / "project" / "art2"
    outside.mkdir()
    paths = {"..": "../../a.lua", "absolute": outside / "a.lua", "similar name": "../../art2/a.lua"}
    links = {
        "folder": ("out", outside),
        "output": ("out/a.lua", outside / "a.lua"),
        "loader": ("out/hitbox_love.lua", outside / "loader.lua"),
        "picture": ("out/a_lua_art", outside),
    }
    if way in links:
        link = Path("art/hero", links[way][0])
        link.parent.mkdir(exist_ok=True)
        try:
            link.symlink_to(links[way][1])
        except OSError:
            pytest.skip("this user may not make symbolic links")
        if not link.is_symlink():
            pytest.skip("Wine only pretends to make a symbolic link")
    with_own_pictures()
    remember(record(paths.get(way, "out/a.lua"), loader_depth=3 if way == "depth" else None))
    before = stamps(tmp_path)
    for given in ("art", "art/hero/idle.hitbox.json", "art/*/*.json", ". -o art"):
        assert "lies outside" in run(f"export --saved {given} --force", 1).stderr
    assert stamps(tmp_path) == before
    run("export --saved art -o .")
    assert stamps(tmp_path) != before


def test_saved_replaces_no_one_s_work():
    Path("art/main.lua").write_text("mine")
    os.mkdir("art/a_art")
    Image.new("RGBA", (2, 2)).save("art/a_art/1_ship.png")
    with_own_pictures()
    remember(record("../main.lua"), record("../a"))
    before = stamps("art")
    errors = run("export --saved art", 1).stderr
    assert "not an earlier export" in errors and "not a picture of an earlier export" in errors
    assert stamps("art") == before
    run("export --saved art --force")
    os.remove("art/a")
    Image.new("RGBA", (48, 48), "red").save("art/hero/ship.png")
    assert Path("art/a_art/1_ship.png") in authoring.export_saved("art").written


def test_saved_replaces_no_other_input_or_output_even_by_force():
    remember(record("../orc/bolt.png"), record("../orc/idle.hitbox.json", "json"), record("../a.lua"))
    remember(record("../a.lua"), file="art/orc/idle.hitbox.json")
    before = stamps("art/orc")
    errors = run("export --saved art --force", 1).stderr
    assert (errors.count("is one of the inputs"), errors.count("is already written")) == (2, 1)
    assert stamps("art/orc") == before


def test_a_save_during_the_run_is_not_lost_to_remember():
    def save_meanwhile(done, total):
        authoring.save_document(edited, "art/orc/idle.hitbox.json")

    edited = authoring.add_circle(authoring.open_document("art/orc/idle.hitbox.json"), "shield", (0, 0), 9)
    (problem,) = authoring.export_files("art", "love", "out", remember=True, progress=save_meanwhile).problems
    assert "changed it meanwhile" in problem.message
    assert authoring.open_document("art/orc/idle.hitbox.json").frames[0].zone("shield")
