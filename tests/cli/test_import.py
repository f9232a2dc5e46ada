import sys

import pytest
from click.testing import CliRunner

from hitbox_editor.art.frames import frame_image
from hitbox_editor.art.images import forget_images
from hitbox_editor.cli.group import cli
from hitbox_editor.storage.hitbox_file import open_document
from tests.importers import samples
from tests.importers.samples import grid_sheet, padded, pixels, sprite


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line, status=0):
        forget_images()
        result = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


def test_importing_again_keeps_the_work_and_the_grid(run, tmp_path):
    out = tmp_path / "a.hitbox.json"
    grid_sheet([sprite(n) for n in (0, 1, 2)], 3, 1, 2).save("a.png")
    assert (
        "3 frames, 1 animation"
        in run("import a.png -o a.hitbox.json --grid 24x20 --margin 1 --spacing 2").stdout
    )
    assert pixels(frame_image(open_document(out).frames[2])) == pixels(sprite(2))
    run("trace a.hitbox.json -o a.hitbox.json")
    traced, saved = open_document(out), out.read_bytes()
    run("import a.png -o a.hitbox.json")
    assert out.read_bytes() == saved
    grid_sheet([sprite(n) for n in (9, 0, 1, 2)], 4, 1, 2).save("a.png")
    assert "New in the source: 'a_0'" in run("import a.png -o a.hitbox.json").stdout
    assert [f.vertices for f in open_document(out).frames] == [{}, *(f.vertices for f in traced.frames)]


def test_one_sprite_plain_trimmed_and_on_its_side_has_one_hull(run, tmp_path):
    sprite(1).save("plain.png")
    samples.texturepacker(tmp_path / "trimmed.json", {"a": sprite(1)})
    samples.starling(tmp_path / "turned.xml", {"a": sprite(1)}, rotate=True)
    run("trace plain.png trimmed.json turned.xml -o out")
    first, *others = (open_document(path).frames[0] for path in (tmp_path / "out").iterdir())
    assert first.vertices and [(f.vertices, f.zones) for f in others] == [(first.vertices, first.zones)] * 2


def test_check_reports_a_repaint_even_after_importing_again(run):
    sprite(1).save("a.png")
    run("trace a.png -o a.hitbox.json")
    assert "stale" not in run("check a.hitbox.json --json").stdout
    longer = padded(sprite(1), right=6)
    longer.paste("red", (18, 12, 29, 15))
    longer.save("a.png")
    assert "stale" in run("check a.hitbox.json --json --strict", 1).stdout
    assert "Repainted" in run("import a.png -o a.hitbox.json").stdout
    assert "stale" in run("check a.hitbox.json --json --strict", 1).stdout


def test_a_wildcard_gives_frames_in_natural_order(run, tmp_path):
    for number in (10, 9):
        sprite(number).save(f"f{number}.png")
    run("import f*.png -o a.hitbox.json")
    assert [frame.name for frame in open_document(tmp_path / "a.hitbox.json").frames] == ["f9", "f10"]


@pytest.mark.parametrize(
    "line", ["a.json -o a.json", "a.json -o a.png", "a.png -o a.json", "lost.png -o a.hitbox.json"]
)
def test_a_failed_import_changes_no_file(run, tmp_path, line):
    samples.texturepacker(tmp_path / "a.json", {"a": sprite(1)})
    run("import a.json -o a.hitbox.json")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(f"import {line}", 1).stderr.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_margin_needs_a_grid(run):
    assert "need --grid" in run("import a.png -o a.json --margin 2", 2).stderr


def test_the_output_may_be_a_folder_but_no_image(run, tmp_path):
    sprite(0).save("a.png")
    run("import a.png -o out/")
    assert open_document(tmp_path / "out/a.hitbox.json").frames[0].name == "a"
    run("import a.png -o b.png", 2)
    assert not (tmp_path / "b.png").exists()


def test_a_hitbox_file_imported_into_itself_reads_its_art_again(run, tmp_path):
    sprite(0).save("a.png")
    run("import a.png -o a.hitbox.json")
    padded(sprite(0), left=3).save("a.png")
    run("import a.hitbox.json -o a.hitbox.json")
    assert open_document(tmp_path / "a.hitbox.json").frames[0].size == (27, 20)
    (tmp_path / "a.png").unlink()
    assert "a.png: no such file" in run("import a.hitbox.json -o a.hitbox.json", 1).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_name_that_no_file_can_refer_to_is_refused(run):
    sprite(0).save("caf\udce9.png")
    assert "not valid Unicode" in run("import caf\udce9.png -o a.json", 1).stderr


def test_a_mistyped_command_is_a_wrong_call(run):
    assert "did you mean import?" in run("improt a.png -o a.json", 2).stderr
