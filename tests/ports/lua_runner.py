"""Runs the Lua runtime in each interpreter."""

import json
import subprocess
from pathlib import Path

from tests.exporters.engines import program
from tests.inputs import ROOT

PORT = ROOT / "hitbox_editor" / "ports" / "lua"
SCRIPTS = Path(__file__).with_name("lua")
INTERPRETERS = ("luajit", "lua5.1", "lua5.2", "lua5.3", "lua5.4")


def lua(interpreter, *arguments, stdin=None, cwd=None):
    """What a script prints. It must succeed."""
    command = [program(interpreter), *map(str, arguments)]
    done = subprocess.run(command, input=stdin, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


def literal(value):
    """A JSON value as Lua source."""
    if isinstance(value, str):
        return (
            '"'
            + "".join(f"\\{b:03d}" if b < 32 or b in b'"\\' or b > 126 else chr(b) for b in value.encode())
            + '"'
        )
    if isinstance(value, dict):
        return "{" + ",".join(f"[{literal(key)}]={literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "{" + ",".join(map(literal, value)) + "}"
    return "nil" if value is None else json.dumps(value)


def results(interpreter, hulls, cases, runtime=PORT / "hitbox.lua"):
    """The result of each step of each case. Hulls are loaded as text, and `load` steps as tables."""
    hulls = {name: json.dumps(hull) if "frames" in hull else hull for name, hull in hulls.items()}
    # A function for each case, since Lua limits the constants in one.
    chunks = ",".join(f"(function() return {literal(_without_answers(case))} end)()" for case in cases)
    given = f"return {literal(hulls)}, {{{chunks}}}"
    return list(
        map(json.loads, lua(interpreter, SCRIPTS / "conformance.lua", runtime, stdin=given).splitlines())
    )


def _without_answers(case):
    return case | {"steps": [step | {"expect": None} for step in case["steps"]]}
