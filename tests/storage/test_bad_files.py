"""A bad hitbox file gives one line and leaves the output alone, whatever is wrong with it."""

import copy
import json
import os
import random
import shutil

import pytest
from click.testing import CliRunner

from hitbox_editor.checks import check_document
from hitbox_editor.cli.group import cli
from hitbox_editor.exporters import EXPORTERS, plan_export
from hitbox_editor.reimport import refresh
from hitbox_editor.runtime import Body, HitboxError, load, loads
from hitbox_editor.storage.hitbox_file import document_bytes, open_document
from tests.inputs import ROOT

FIXTURES = ROOT / "tests" / "fixtures" / "version1"
GOOD = (FIXTURES / "ship.hitbox.json").read_text(encoding="utf-8")
FUZZ_CASES = int(os.environ.get("HITBOX_FUZZ_CASES", "400"))


def changed(change):
    data = json.loads(GOOD)
    change(data["frames"][0])
    return json.dumps(data)


BAD = {
    "empty": ("", "empty"),
    "cut off": (GOOD[:400], "line"),
    "nested": ("[" * 100_000, "nest"),
    "NaN": (changed(lambda frame: frame["vertices"].append([float("nan"), 0])), "NaN"),
    "infinite": (GOOD.replace("[48, 48]", "[1e999, 48]"), "1e999|size"),
    "index too high": (
        changed(lambda frame: frame["zones"][1]["triangles"].append([0, 1, 999])),
        r"zones\[1\]",
    ),
    "negative index": (
        changed(lambda frame: frame["zones"][1]["triangles"].append([0, 1, -1])),
        r"zones\[1\]",
    ),
    "newer": (GOOD.replace('"version": 1', '"version": 2'), "newer"),
    "conflict": (
        GOOD.replace('  "version"', '<<<<<<< HEAD\n=======\n>>>>>>> main\n  "version"'),
        "conflict.*line 3|line 3.*conflict",
    ),
}


@pytest.mark.parametrize("command", ["export --to json -o", "export --to godot4 -o", "render -o", "check"])
@pytest.mark.parametrize("case", BAD)
def test_one_line_exit_1_and_the_output_as_it_was(tmp_path, case, command):
    text, cause = BAD[case]
    path, output = tmp_path / "bad.hitbox.json", tmp_path / "out.png"
    path.write_text(text)
    output.write_bytes(b"old")
    name, *options = command.split()
    done = CliRunner().invoke(cli, [name, str(path), *options, *([str(output)] if options else [])])
    assert done.exit_code == 1 and isinstance(done.exception, SystemExit) and output.read_bytes() == b"old"
    assert len([line for line in done.stderr.splitlines() if "bad.hitbox.json" in line]) == 1
    with pytest.raises(HitboxError, match=cause):
        load(path)


ODD = [
    None,
    True,
    0,
    -1,
    1,
    2.5,
    1e-30,
    999_999_999,
    1e300,
    "",
    "x",
    "\0",
    "../..",
    [],
    [0],
    [0, 0],
    [[]],
    {},
    [1e-9, 1e9],
]


def damage(rng, data):
    places = []

    def walk(value):
        for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            places.append((value, key))
            walk(value[key])

    walk(data)
    (holder, key), (other, other_key) = rng.choice(places), rng.choice(places)
    move = rng.random()
    if move < 0.15:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(other[other_key] if move < 0.45 else rng.choice(ODD))


def test_damaged_files_are_refused_or_work(tmp_path):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    path, opened = tmp_path / "damaged.hitbox.json", 0
    originals = [file.read_bytes() for file in sorted(FIXTURES.glob("*.json"))]
    for case in range(FUZZ_CASES):
        rng = random.Random(case)
        data = json.loads(rng.choice(originals))
        for _ in range(rng.randint(1, 2)):
            damage(rng, data)
        path.write_text(json.dumps(data))
        try:
            document = refresh(open_document(path))[0]
            opened += 1
            check_document(document)
            body = Body(loads(document_bytes(document, path).decode()), angle=30)
            body.hits(Body(load(path)))
            plan_export(document, rng.choice(sorted(EXPORTERS)), tmp_path / "out")
        except HitboxError as error:
            assert "\n" not in str(error), case
        except Exception as error:
            raise AssertionError(f"case {case}") from error
    assert FUZZ_CASES / 10 < opened < FUZZ_CASES
