"""Builds the bundle for this system, as an archive in `dist`. `python run.py --bundle` runs it."""

import platform
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tarfile
from pathlib import Path

from contents import PACKAGE, ROOT

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
WORK = ROOT / "build" / SYSTEM
SPEC = Path(__file__).with_name("bundle.spec")


def freeze() -> Path:
    """Runs PyInstaller, and returns the folder or the .app that a user gets."""
    shutil.rmtree(WORK, ignore_errors=True)
    options = ["--log-level", "WARN", "--workpath", str(WORK), "--distpath", str(WORK)]
    if subprocess.call([sys.executable, "-m", "PyInstaller", *options, str(SPEC)]) != 0:
        sys.exit("error: PyInstaller failed, for the reason given above")
    if SYSTEM == "macos":
        return WORK / "Hitbox Editor.app"
    folder = WORK / "hitbox-editor"
    shutil.copytree(WORK / SPEC.stem / "licences", folder / "licences")
    if SYSTEM == "linux":
        shutil.copy(WORK / SPEC.stem / "icon.png", folder)
        _strip_python(folder)
    return folder


def _strip_python(folder: Path) -> None:
    """Drops the debugging symbols of a Python built from source. Stripping would break numpy's libraries."""
    files = [*folder.rglob("libpython*"), *folder.rglob("lib-dynload/*.so")]
    if files and shutil.which("strip"):
        subprocess.run(["strip", "--strip-debug", *files], check=True)


def pack(bundle: Path) -> Path:
    version = runpy.run_path(str(PACKAGE / "__init__.py"))["__version__"]
    processor = sysconfig.get_platform().removeprefix("win-") if SYSTEM == "windows" else platform.machine()
    name = ROOT / "dist" / f"hitbox-editor-{version}-{SYSTEM}-{processor.replace('amd64', 'x86_64')}"
    name.parent.mkdir(exist_ok=True)
    if SYSTEM == "macos":  # Python's zip files would lose the links that the signature covers.
        subprocess.run(["ditto", "-c", "-k", "--keepParent", bundle, f"{name}.zip"], check=True)
        return Path(f"{name}.zip")
    if SYSTEM == "windows":
        return Path(shutil.make_archive(str(name), "zip", bundle.parent, bundle.name))
    with tarfile.open(f"{name}.tar.gz", "w:gz", compresslevel=6) as archive:  # 9 takes far longer.
        archive.add(bundle, bundle.name)
    return Path(f"{name}.tar.gz")


def main() -> None:
    print("Building the bundle. This takes a few minutes.", flush=True)
    bundle = freeze()
    archive = pack(bundle)
    unpacked = sum(file.lstat().st_size for file in bundle.rglob("*") if file.is_file())
    size = f"{archive.stat().st_size / 1e6:.0f} MB, and {unpacked / 1e6:.0f} MB unpacked"
    print(f"Wrote {archive.relative_to(ROOT)}: {size}")


if __name__ == "__main__":
    main()
