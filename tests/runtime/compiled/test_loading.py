"""Loading the compiled back end: in the background, from a cache, and when it cannot compile."""

from pathlib import Path

import pytest

import hitbox_editor
from tests.runtime.games import CROWD, run


def test_a_large_world_switches_to_compiled_in_the_background():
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
from hitbox_runtime.compiled.jit import kernel, numba
compiled = kernel(numba.float64)(double)
assert compiled(4.0) == 8.0 and len(compiled.stats.cache_hits) == {}
"""
    run(game, script.format(0))
    [index] = game.rglob("*.nbi")
    index.write_bytes(index.read_bytes()[:20])
    run(game, script.format(0))
    run(game, script.format(1))


@pytest.mark.parametrize("backend", ["auto", "numba"])
def test_a_numba_that_cannot_compile_leaves_plain_python_and_one_warning(game, backend):
    pytest.importorskip("numba")
    # numba itself refuses the option, as a release that dropped `_nrt` would.
    jit = game / "hitbox_runtime" / "compiled" / "jit.py"
    jit.write_text(jit.read_text().replace('"_nrt"', '"_dropped"'))
    script = f"""
import warnings
with warnings.catch_warnings(record=True) as caught:
    world = World({backend!r})
    for i in range(300):
        world.add(Body(Hitbox.box(3, 3), 2 * i))
    for tick in range(3):
        world.bodies[0].y = tick
        assert len(world.collisions()) == 299 and world.backend == "python"
        for thread in threading.enumerate()[1:]:
            thread.join()
[warning] = caught
assert warning.category is RuntimeWarning
assert "plain Python" in str(warning.message) and "_dropped" in str(warning.message)
"""
    run(game, script)
