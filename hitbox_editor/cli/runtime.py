"""`hitbox-editor runtime`."""

from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import click

from hitbox_editor import runtime
from hitbox_editor.cli.common import PATH, force_option, say
from hitbox_editor.storage.atomic import write_atomic
from hitbox_editor.storage.overwrite import claim


class Port(NamedTuple):
    """The runtime in another language. Its files are in `hitbox_editor/ports/LANGUAGE`."""

    files: tuple[str, ...]
    glue: dict[str, tuple[str, ...]]
    """The further files that each engine needs."""
    comment: str
    """What starts a comment."""
    usage: str


PORTS = {
    "js": Port(
        ("hitbox.js", "hitbox.d.ts"),
        {
            engine: (f"{engine}-sprites.js", f"{engine}-sprites.d.ts", "sprite-art.js")
            for engine in ("phaser", "pixi")
        },
        "//",
        'import { Body, load } from "./hitbox.js"',
    ),
    "lua": Port(("hitbox.lua",), {"love": ("hitbox_draw.lua",)}, "--", 'local hitbox = require("hitbox")'),
}

_MANIFEST = "modules.txt"
"""Lists a copy's modules, so that the next copy can tell them from the game's own files."""

_FLAT_LAYOUT = """boxtree.py broad.py compiled.py contact.py convex.py halving.py jit.py kernel_broad.py
kernel_narrow.py lanes.py limits.py loading.py mesh.py motion.py overlap.py plain.py rays.py shapes.py
structure.py sweep.py text.py"""
"""Stands in for the manifest of a copy that has none."""


@click.command("runtime")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--language",
    type=click.Choice(["python", *PORTS]),
    default="python",
    help="The game's; python by default.",
)
@click.option(
    "--engine",
    type=click.Choice([engine for port in PORTS.values() for engine in port.glue]),
    help="Also copy the glue that draws bodies in this engine.",
)
@force_option
def command(folder: Path, language: str, engine: str | None, force: bool) -> None:
    """Copy the runtime into a game's folder DIR. For Python it is the package DIR/hitbox_runtime."""
    owner = next((name for name, port in PORTS.items() if engine in port.glue), language)
    if owner != language:
        raise click.UsageError(f"--engine {engine} needs --language {owner}")
    if language == "python":
        _copy_package(folder)
    else:
        _copy_port(folder, language, engine, force)


def _copy_port(folder: Path, language: str, engine: str | None, force: bool) -> None:
    """Writes a port's files, or none if one would replace the game's own file or an edited copy."""
    port, source = PORTS[language], Path(runtime.__file__).parent.parent / "ports" / language
    names = port.files + (port.glue[engine] if engine else ())
    claims = {claim(folder / name): _stamped(_text(source / name), port) for name in names}
    for each in claims:
        each.allow(partial(_objection, each.path, source, port), force)
    for each, data in claims.items():
        each.write(data)
    say(f"Wrote {', '.join(str(each.path) for each in claims)}. In the game: {port.usage}")


def _text(path: Path) -> bytes:
    """Returns a file's bytes with the line ends that git may have changed put back."""
    return path.read_bytes().replace(b"\r\n", b"\n")


def _stamped(code: bytes, port: Port) -> bytes:
    """Returns code with a last line that tells whether it has been edited since."""
    return code + f"{port.comment} Copied by hitbox-editor: {sha256(code).hexdigest()[:16]}\n".encode()


def _objection(path: Path, source: Path, port: Port) -> str | None:
    """Returns why replacing a file would lose work, or None if it is an unedited copy of any version."""
    text = _text(path)
    code = b"".join(text.splitlines(keepends=True)[:-1])
    if text in (_stamped(code, port), _text(source / path.name)):
        return None
    return "it is not a copy of the runtime, or has been edited"


def _copy_package(folder: Path) -> None:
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
