"""Runs the JavaScript runtime in Node."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.exporters.engines import program, require
from tests.inputs import ROOT

PORT = ROOT / "hitbox_editor" / "ports" / "js"
SCRIPTS = Path(__file__).with_name("js")
TOOLS = ROOT / ".ci" / "js" / "node_modules"


def node(*arguments, stdin=None, cwd=None):
    """What a script prints. It must succeed."""
    command = [program("node"), *map(str, arguments)]
    done = subprocess.run(command, input=stdin, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tool(name):
    """The folder of an npm package that `.ci/javascript` installs."""
    require((TOOLS / name).is_dir(), f"the npm package {name}", ".ci/javascript")
    return TOOLS / name


def results(hulls, cases, runtime=PORT / "hitbox.js"):
    """For each conformance case, the result of each step."""
    given = json.dumps({"hulls": hulls, "cases": cases})
    return json.loads(node(SCRIPTS / "conformance.js", runtime, stdin=given))


def browse(folder, *visits):
    """For each list of steps in Chromium (see js/browser.js), the lines logged. No page may log an error."""
    tool("playwright-core")
    require(chromium := shutil.which("chromium"), "chromium", ".ci/javascript")
    found = json.loads(node(SCRIPTS / "browser.js", chromium, folder, stdin=json.dumps(visits)))
    assert not any(each["errors"] for each in found), found
    return [each["lines"] for each in found]
