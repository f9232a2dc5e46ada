"""The runtime as a game carries it: a copy under another name, with or without numba."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hitbox_editor.runtime

CROWD = """
world = World()
for i in range(300):
    world.add(Body(Hitbox.box(3, 3), 2 * i))
assert len(world.collisions()) == 299 and world.backend == "python"
"""


def run(folder, script, *options, package="hitbox_runtime"):
    header = f"import sys, threading\nfrom {package} import *\n"
    done = subprocess.run(
        [sys.executable, *options, "-c", header + script], cwd=folder, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture
def game(tmp_path):
    (tmp_path / "hitbox_runtime").mkdir()
    for source in Path(hitbox_editor.runtime.__file__).parent.glob("*.py"):
        shutil.copy(source, tmp_path / "hitbox_runtime")
    return tmp_path


def test_a_copy_runs_on_the_standard_library_alone(game):
    script = """
a, b = world.bodies[:2]
assert a.contact(b) and a.sweep(b, 1, 0, 5) and world.raycast((-9, 0), (9, 0)).body is a
world.restore(world.snapshot())
try:
    World(backend="numba")
except HitboxError as error:
    assert "pip install numba" in str(error)
else:
    sys.exit("numba was found")
"""
    run(game, CROWD + script, "-S", "-E")


def test_a_small_game_never_loads_numba_or_numpy(game):
    script = """
world = World()
world.add(Body(Hitbox.circle(1)))
world.set_poses([(1, 2, 3)])
assert not world.collisions() and threading.active_count() == 1 and not {"numba", "numpy"} & set(sys.modules)
"""
    run(game, script)


def test_a_large_world_turns_compiled_in_the_background():
    pytest.importorskip("numba")
    script = """
before = world.collisions()
for thread in threading.enumerate()[1:]:
    thread.join()
world.bodies[0].x = 0
assert world.collisions() == before and world.backend == "numba"
"""
    run(Path(hitbox_editor.__file__).parent.parent, CROWD + script, package="hitbox_editor.runtime")


def test_kernels_compile_where_there_can_be_no_cache():
    numba = pytest.importorskip("numba")
    from hitbox_editor.runtime.compiled.jit import kernel

    frozen = {}
    exec(compile("def double(x): return 2 * x", "no-such-source.py", "exec"), frozen)
    assert kernel(numba.float64)(frozen["double"])(4.0) == 8.0


def test_quitting_does_not_wait_for_the_compiler(game, monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(game / "cache"))
    run(game, CROWD + "assert threading.active_count() == 2")
    assert not list(game.rglob("*find_hits*"))


def test_a_damaged_cache_is_made_again(game, monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(game / "cache"))
    (game / "double.py").write_text("def double(x): return 2 * x")
    script = """
from double import double
from hitbox_runtime.jit import kernel, numba
compiled = kernel(numba.float64)(double)
assert compiled(4.0) == 8.0 and len(compiled.stats.cache_hits) == {}
"""
    run(game, script.format(0))
    [index] = game.rglob("*.nbi")
    index.write_bytes(index.read_bytes()[:20])
    run(game, script.format(0))
    run(game, script.format(1))
