"""The manual's code runs, and what it points at exists."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.inputs import ROOT, SAMPLES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def run_page(page):
    names = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)
    return names


@pytest.fixture
def among_the_samples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(among_the_samples, page):
    assert len(run_page(page)) > 2


def test_the_readme_example_prints_what_it_says(among_the_samples, capsys):
    run_page(ROOT / "README.md")
    assert capsys.readouterr().out.splitlines() == re.findall(
        r"print\(.*# (.*)", blocks(ROOT / "README.md", "python")[0]
    )


def test_the_commands_run(among_the_samples):
    for line in blocks(ROOT / "docs" / "command-line.md", "sh")[0].splitlines():
        subprocess.run([sys.executable, "-m", "hitbox_editor", *shlex.split(line)[1:]], check=True)
    written = {path.name for path in (among_the_samples / "out").iterdir()}
    assert {"asteroid_small.hitbox.json", "ship.tscn", "kick.gif", "hitbox_runtime"} <= written


def test_the_example_tool_and_format_work(qtbot, among_the_samples, monkeypatch):
    from hitbox_editor.exporters import EXPORTERS, export_document
    from hitbox_editor.gui.tools.table import TOOLS
    from tests.gui.driver import Driver

    names = run_page(ROOT / "docs" / "architecture.md")
    monkeypatch.setitem(TOOLS, "diamond", names["DiamondTool"])
    monkeypatch.setitem(EXPORTERS, "names", names["EXPORTER"])
    ui = Driver()
    ui.open("ship.png")
    ui.window.options["tool"] = "diamond"
    ui.drag((0, 0), (3, 4))
    assert ui.area("zone") == 24 and ui.steps == 1
    export_document(ui.session.document, "names", among_the_samples / "names.txt")
    assert (among_the_samples / "names.txt").read_text().endswith("ship: right_wing\nship: zone\n")
    ui.close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_scripting_jobs_write_what_they_say(among_the_samples):
    from hitbox_editor.authoring import open_document

    run_page(ROOT / "docs" / "scripting.md")
    assert open_document("asteroid_small.hitbox.json").frames[0].zone("magnet").properties == {"pull": 2.5}
    assert "rock" in (among_the_samples / "game" / "asteroid_small.lua").read_text()
    frames = open_document("hitboxes/hero.hitbox.json").frames[:5]
    assert [frame.zone("torso") is not None for frame in frames] == [True, True, True, True, False]


def test_the_build_step_runs(among_the_samples):
    shutil.copytree(SAMPLES, "art")
    for line in "".join(blocks(ROOT / "docs" / "build-step.md", "sh")).splitlines():
        subprocess.run([sys.executable, "-m", "hitbox_editor", *shlex.split(line)[1:]], check=True)
    assert (among_the_samples / "game" / "hitboxes" / "fighter.hitbox.lua").exists()
