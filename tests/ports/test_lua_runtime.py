"""The Lua runtime as a game gets it: its own manner, the command's copy, and the manual's code."""

import re
import shutil

import pytest

from tests.cli.test_main import run
from tests.inputs import ROOT, SAMPLES
from tests.test_docs import blocks

from .lua_runner import INTERPRETERS, PORT, SCRIPTS, lua


@pytest.mark.parametrize("interpreter", INTERPRETERS)
def test_what_is_particular_to_lua(interpreter):
    assert lua(interpreter, SCRIPTS / "behaviour.lua", PORT / "hitbox.lua", SAMPLES) == "passed\n"


def test_the_manuals_code_prints_what_it_says_with_the_copied_runtime(tmp_path):
    assert run("runtime", tmp_path, "--language", "lua").returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["hitbox.lua"]
    shutil.copy(SAMPLES / "ship.hitbox.json", tmp_path)
    for page in ("README.md", "docs/lua.md"):
        code = blocks(ROOT / page, "lua")[0]
        for interpreter in INTERPRETERS:
            printed = lua(interpreter, "-", stdin=code, cwd=tmp_path).replace("\t", " ").splitlines()
            assert printed and printed == re.findall("--> (.*)", code)


def test_the_manuals_defold_script_tells_each_ship_its_zone():
    (script,) = (block for block in blocks(ROOT / "docs" / "lua.md", "lua") if "go.get" in block)
    printed = lua("lua5.1", SCRIPTS / "defold.lua", SAMPLES, stdin=script, cwd=PORT)
    assert set(printed.splitlines()) == {"/left touched nose", "/right touched nose"}
