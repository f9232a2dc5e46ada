import json
import subprocess
import sys
import zlib

import pytest
from PIL import Image

from hitbox_editor.importers import import_path
from tests.importers import samples
from tests.importers.fuzz import fuzz
from tests.importers.helpers import refusal
from tests.importers.samples import aseprite, cel, layer, slice_of, sprite
from tests.inputs import ROOT

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
FRAME = '{"frames": {"a": {"frame": {"x": %s, "y": 0, "w": 4, "h": 4}}}, "meta": {"image": "a.png"}}'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.json", "", "empty"),
        ("b.png", "", "empty"),
        ("b.png", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("b.png", "hello", "not an image"),
        ("b.ase", "ASEF\0\1\0\0\0\0\0\0", "not an image"),
        ("b.txt", "hello", "not an image, and not a sheet"),
        ("b.json", "[1, 2]", "not a hitbox file, nor a sheet"),
        ("b.json", (FRAME % 0)[:40], "cut off"),
        ("b.json", "[" * 5000 + "]" * 5000, "nested"),
        ("b.json", FRAME % "NaN", "not a finite number"),
        ("b.json", FRAME % -1, "frames['a'].frame.x: expected a number of at least 0"),
        ("b.json", FRAME % "[]", "frames['a'].frame.x: expected a number"),
        ("b.json", FRAME % 500, "lies outside a.png"),
        ("b.json", (FRAME % 0).replace("a.png", "lost.png"), "'lost.png' is not there"),
        ("b.json", (FRAME % 0).replace("a.png", "x" * 5000), "is not there"),
        ("b.json", '{"frames": [], "meta": {"image": "a.png"}}', "lists no frames"),
        ("b.json", '{\n<<<<<<< HEAD\n"a": 1\n=======\n>>>>>>> art\n}', "line 2: a merge-conflict marker"),
        ("b.xml", "<TextureAtlas>\n<<<<<<< HEAD\n", "line 2: a merge-conflict marker"),
        ("b.xml", '<TextureAtlas imagePath="a.png">\n<SubTexture ', "line 2, column 1: the XML is cut off"),
        ("b.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><TextureAtlas a="&e9;"/>', "entity"),
        ("b.xml", "<a>" * 200, "nested"),
        ("b.tmx", "<map/>", "a Tiled map"),
        ("b.tsx", '<tileset tilewidth="0" tileheight="1"><image source="a.png"/></tileset>', "tilewidth"),
        ("b.tsx", '<tileset><image format="png"><data>AA</data></image></tileset>', "embedded"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    sprite(0).save(tmp_path / "a.png")
    (tmp_path / name).write_text(content, newline="")
    assert cause in refusal(tmp_path / name)


def test_missing_files_and_empty_folders(tmp_path):
    assert "no such file" in refusal(tmp_path / "a.png")
    assert "holds no images" in refusal(tmp_path)


def test_a_cut_off_image_or_aseprite_file(tmp_path):
    for path in samples.one_of_each(tmp_path)[6:]:
        if path.suffix != ".gif":  # One that ends between frames is a shorter animation.
            path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
            assert "damaged" in refusal(path)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [17_000, 60_000])
def test_an_image_that_claims_to_be_huge(tmp_path, side):
    (tmp_path / "a.png").write_bytes(samples.png((side, side), 8, 6, [bytes(8)]))
    assert "limit of 268,435,456 pixels" in refusal(tmp_path / "a.png")
    assert "limit of 268,435,456 pixels" in refusal(aseprite(tmp_path / "a.ase", [[]], (side, side)))


def test_zlib_bombs_in_cels(tmp_path):
    bomb = zlib.compress(bytes(20_000_000))
    path = tmp_path / "a.ase"
    assert "more than their stated size" in refusal(aseprite(path, [[layer(), cel(bomb, size=(4, 4))]]))
    assert "limit of 1024 MB" in refusal(aseprite(path, [[layer(), cel(bomb, size=(60_000, 60_000))]]))
    links = [[layer(), cel(bomb, size=(5000, 1000))], *[[samples.linked_cel(0)]] * 300]
    assert "pixels in all" in refusal(aseprite(path, links))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to the cap")
def test_the_command_refuses_bombs_under_a_memory_cap(tmp_path):
    (tmp_path / "a.png").write_bytes(samples.png((60_000, 60_000), 8, 6, [bytes(8)]))
    (tmp_path / "b.xml").write_text(f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><TextureAtlas a="&e9;"/>')
    packer = zlib.compressobj()
    head, more = (packer.compress(bytes(2**24)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    aseprite(tmp_path / "c.ase", [[layer(), cel(head + more * 255, size=(4, 4))]])  # 4 GB unpacked
    script = "import resource; resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30,) * 2)\n"
    script += "from hitbox_editor.cli.main import main; main()"
    for name, cause in (("a.png", "limit of"), ("b.xml", "entity"), ("c.ase", "stated size")):
        command = [sys.executable, "-c", script, "import", tmp_path / name, "-o", tmp_path / "out.json"]
        done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
        assert done.returncode == 1 and done.stderr.count("\n") == 1
        assert name in done.stderr and cause in done.stderr
    assert not (tmp_path / "out.json").exists()


def test_small_files_that_ask_for_much(tmp_path):
    Image.new("1", (2048, 2048)).save(tmp_path / "big.png")
    assert "limit of 65,536 frames" in refusal(tmp_path / "big.png", (1, 1))
    whole = {"frame": {"x": 0, "y": 0, "w": 2048, "h": 2048}}
    overlapping = {"frames": [whole] * 300, "meta": {"image": "big.png"}}
    assert "pixels in all frames" in refusal(samples.write_json(tmp_path / "a.json", overlapping))
    tag = {"name": "a", "from": 0, "to": 0, "repeat": "99999999"}
    assert "animation steps" in refusal(samples.aseprite_json(tmp_path / "b.json", [sprite(0)], [tag]))
    data = json.loads((tmp_path / "b.json").read_text())
    data["frames"] *= 500
    data["meta"]["slices"] = [slice_of("a", (0, 0, 0, 2, 2))] * 500
    assert "slices on frames" in refusal(samples.write_json(tmp_path / "b.json", data))


def test_a_lattice_of_thin_shapes(tmp_path):
    path = samples.tileset(tmp_path / "a.tsx")
    bars = "".join(
        f'<object x="{2 * n}" width="1" height="999"/><object y="{2 * n}" width="999" height="1"/>'
        for n in range(400)
    )
    path.write_text(samples.TILESET_XML.replace("<objectgroup>", "<objectgroup>" + bars))
    assert "crossings of edges" in refusal(path)


def test_a_shape_far_from_its_tile(tmp_path):
    path = samples.tileset(tmp_path / "a.tsx")
    path.write_text(samples.TILESET_XML.replace('width="12"', 'width="2e8"'))
    assert "objects[4]: lies more than the limit" in refusal(path)


def test_a_page_or_template_whose_name_is_too_long_to_exist(tmp_path):
    meta = {"related_multi_packs": ["a" * 5000]}
    assert "is not there" in refusal(samples.texturepacker(tmp_path / "a.json", {"a": sprite(0)}, meta=meta))
    path = samples.tileset(tmp_path / "a.tsx")
    path.write_text(samples.TILESET_XML.replace("block.tx", "a" * 5000))
    assert "is not there" in refusal(path)


def test_repeated_names_and_warnings_stay_in_bounds(tmp_path):
    sprite(0).save(tmp_path / "a.png")
    entry = {"filename": "a\x1b[2J", "frame": {"x": 0, "y": 0, "w": 2, "h": 2}}
    imported = import_path(samples.write_json(tmp_path / "a.json", {"frames": [entry] * 100}))
    assert len({frame.name for frame in imported.document.frames}) == 100
    assert len(imported.warnings) == 21 and all(
        warning.message.isprintable() for warning in imported.warnings
    )


def test_fuzzed_files_are_read_or_refused(tmp_path):
    outcomes = fuzz(tmp_path, 900, seed=0)
    assert outcomes["read"] > 100 and outcomes["refused"] > 100
