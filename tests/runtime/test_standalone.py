"""The runtime as a game carries it: a copy under another name, with or without numba."""

import ast
import sys
from pathlib import Path

import hitbox_editor.runtime

from .games import CROWD, copy_runtime, run

SOURCE = Path(hitbox_editor.runtime.__file__).parent
FLAT_MODULES = """__init__ backends body boxtree broad compiled contact convex errors halving hitbox jit
kernel_broad kernel_narrow lanes limits loading mesh motion numeric overlap placement plain rays results
shapes snapshot store structure sweep text world"""


def files(folder, pattern="*"):
    return {path.relative_to(folder).as_posix() for path in folder.rglob(pattern) if path.is_file()}


def write(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("from .errors import HitboxError\n")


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


def test_every_module_is_copied_and_imports_nothing_that_a_game_lacks(game):
    copy = game / "hitbox_runtime"
    assert files(copy, "*.py") == files(SOURCE, "*.py") >= {"collision/sweep.py", "compiled/jit.py"}
    for name in files(copy, "*.py"):
        extras = {"numba", "numpy", "llvmlite"} if name.startswith("compiled/") else set()
        for node in ast.walk(ast.parse((copy / name).read_bytes())):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom):
                assert node.level <= name.count("/") + 1, name
                modules = [] if node.level else [node.module]
            assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names | extras, name


def test_a_flat_copy_is_replaced_and_the_games_own_files_stay(tmp_path):
    old = tmp_path / "game" / "hitbox_runtime"
    own = {"notes.txt", "sweep_extras.py", "mine/sweep.py", "__pycache__/sweep_extras.cpython-311.pyc"}
    caches = ["sweep.cpython-311.pyc", "kernel_broad.scan-2.py311.nbi", "kernel_broad.scan-2.py311.1.nbc"]
    write(old, [*own, *[f"{name}.py" for name in FLAT_MODULES.split()]])
    write(old / "__pycache__", caches)
    assert files(copy_runtime(old.parent)) == files(copy_runtime(tmp_path / "fresh")) | own
    run(old.parent, CROWD, "-S", "-E")


def test_a_package_that_only_an_older_copy_had_is_removed(game):
    copy = game / "hitbox_runtime"
    fresh = files(copy)
    write(copy, ["old/__init__.py", "old/__pycache__/__init__.cpython-311.pyc", "text.py", "../main.py"])
    with (copy / "modules.txt").open("a") as manifest:
        manifest.write("old/__init__.py\n../main.py\n")
    assert files(copy_runtime(game)) == fresh | {"text.py"}
    assert not (copy / "old").exists() and (game / "main.py").exists()


def test_nothing_is_deleted_from_a_folder_that_held_no_copy(tmp_path):
    write(tmp_path / "hitbox_runtime", ["shapes.py"])
    assert "shapes.py" in files(copy_runtime(tmp_path))
