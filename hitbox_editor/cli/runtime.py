"""`hitbox-editor runtime`."""

from contextlib import suppress
from pathlib import Path

import click

from hitbox_editor import runtime
from hitbox_editor.cli.common import PATH, say
from hitbox_editor.storage.atomic import write_atomic

_MANIFEST = "modules.txt"
"""Lists a copy's modules, so that the next copy can tell them from the game's own files."""

_FLAT_LAYOUT = """boxtree.py broad.py compiled.py contact.py convex.py halving.py jit.py kernel_broad.py
kernel_narrow.py lanes.py limits.py loading.py mesh.py motion.py overlap.py plain.py rays.py shapes.py
structure.py sweep.py text.py"""
"""Stands in for the manifest of a copy that has none."""


@click.command("runtime")
@click.argument("folder", metavar="DIR", type=PATH)
def command(folder: Path) -> None:
    """Copy the runtime into a game, as the package DIR/hitbox_runtime."""
    source = Path(runtime.__file__).parent
    target = folder / "hitbox_runtime"
    modules = sorted(module.relative_to(source).as_posix() for module in source.rglob("*.py"))
    stale = _installed(target) - set(modules)
    for name in modules:
        write_atomic(target / name, (source / name).read_bytes())
    for module in list(target.rglob("*.py")):
        if module.relative_to(target).as_posix() in stale:
            _remove(module)
    write_atomic(target / _MANIFEST, "".join(f"{name}\n" for name in modules).encode())
    write_atomic(target / "py.typed", b"")
    say(f"Wrote {target}. In the game: from hitbox_runtime import Body, load")


def _installed(target: Path) -> set[str]:
    """The modules that an earlier copy put in `target`."""
    manifest, init = target / _MANIFEST, target / "__init__.py"
    if manifest.is_file():
        return set(manifest.read_text("ascii", "replace").split())
    return set(_FLAT_LAYOUT.split() if init.is_file() and b"HitboxError" in init.read_bytes() else ())


def _remove(module: Path) -> None:
    """Delete a module, its bytecode and numba caches, and the folders that this leaves empty."""
    cache = module.parent / "__pycache__"
    for path in [module, *cache.glob(f"{module.stem}.*.pyc"), *cache.glob(f"{module.stem}.*.nb[ic]")]:
        path.unlink()
    for folder in (cache, module.parent):
        with suppress(OSError):
            folder.rmdir()
