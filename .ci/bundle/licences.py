"""Gathers the licences of what is in a bundle, by finding where each of its files came from."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from contents import ROOT, Entry

_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|copyright).*|.*[_.-]licen[cs]e.*", re.I)
_QT_WHEELS = ("pyside6", "shiboken6")

_NOTICE = """\
Hitbox Editor is under the MIT licence, in hitbox-editor/LICENSE.

It uses Qt and Qt for Python (PySide6 and Shiboken6) {qt}, copyright The Qt Company Ltd. and other
contributors, under the GNU Lesser General Public License, version 3. That licence is Qt/LGPL-3.0.txt, and it
adds permissions to Qt/GPL-3.0.txt. These libraries are unchanged, and are loaded from the folders PySide6 and
shiboken6 inside the program. You may replace them with compatible builds of your own, and reverse engineer
the program to debug such a change. Their source code is at
  https://download.qt.io/archive/qt/{qt_series}/
  https://download.qt.io/official_releases/QtForPython/pyside6/
Qt contains code by others, including FreeType, HarfBuzz, ICU, libpng, PCRE2 and zlib. Their notices are in
its source code, and at
  https://doc.qt.io/qt-6/licenses-used-in-qt.html
Portions of this software are copyright The FreeType Project (https://freetype.org). All rights reserved.
This software is based in part on the work of the Independent JPEG Group.

Shapely uses GEOS under the GNU Lesser General Public License, version 2.1, which is in Shapely's folder here.
You may replace it in the same way. Its source code is at https://libgeos.org/usage/download/

Each part of the program has a folder here, with its licence and those of the libraries that come with it:

{parts}
"""


class Part(NamedTuple):
    name: str
    version: str
    texts: tuple[Path, ...]


def gather(entries: Iterable[Entry], folder: Path) -> None:
    """Writes a notice and a folder per part. Exits if it cannot find the licence for a file."""
    owners = {_key(file): part for part, files in (*_conda_packages(), *_wheels()) for file in files}
    sources = {Path(source) for _, source, kind in entries if kind != "SYMLINK" and os.path.isfile(source)}
    parts = {_distribution(metadata.distribution("pyinstaller")), _python()}
    for source in sorted(sources):
        part = owners.get(_key(source)) or _owner_outside_packages(source)
        if part is None or not part.texts:
            sys.exit(f"error: cannot find the licence of {source}, which would be in the bundle")
        parts.add(part)

    shutil.rmtree(folder, ignore_errors=True)
    for part in parts:
        top = os.path.commonpath([text.parent for text in part.texts])
        for text in part.texts:
            copy = folder / part.name / text.relative_to(top)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, copy)
    qt = metadata.version("shiboken6")
    listed = sorted({f"  {part.name} {part.version}".rstrip() for part in parts}, key=str.lower)
    notice = _NOTICE.format(qt=qt, qt_series=".".join(qt.split(".")[:2]), parts="\n".join(listed))
    (folder / "NOTICE.txt").write_text(notice, encoding="utf-8")


def _key(path: Path) -> str:
    return os.path.normcase(os.path.abspath(path))


def _standard_texts(*names: str) -> tuple[Path, ...]:
    return tuple(Path(str(metadata.distribution("spdx").locate_file(f"spdx/data/{n}.txt"))) for n in names)


def _wheels() -> Iterator[tuple[Part, list[Path]]]:
    for wheel in metadata.distributions():
        yield _distribution(wheel), [Path(file.locate()) for file in wheel.files or ()]


def _distribution(wheel: metadata.Distribution) -> Part:
    if wheel.name.lower().startswith(_QT_WHEELS):  # They come without the texts.
        return Part("Qt", wheel.version, _standard_texts("LGPL-3.0", "GPL-3.0", "FTL", "ICU"))
    texts = (
        Path(file.locate())
        for file in wheel.files or ()
        if file.parts[0].endswith(".dist-info")
        and ("licenses" in file.parts or _LICENCE_FILE.fullmatch(file.name))
    )
    return Part(wheel.name, wheel.version, tuple(texts))


def _conda_packages() -> Iterator[tuple[Part, list[Path]]]:
    """Yields the libraries of a Python from conda, which are packages apart from it."""
    prefix = Path(sys.base_prefix)
    for record in prefix.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if package["name"] != "python":
            files = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            part = Part(package["name"], package["version"], tuple(filter(Path.is_file, sorted(files))))
            yield part, [prefix / file for file in package["files"]]


def _python() -> Part:
    folders = (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib")))
    texts = tuple(text for folder in folders for text in folder.glob("LICENSE*.txt"))
    return Part("Python", sys.version.split()[0], texts)


def _owner_outside_packages(source: Path) -> Part | None:
    # On Windows, Python's licence has the terms for Microsoft's C++ runtime.
    if source.name.lower().startswith(("base_library.zip", "vcruntime", "msvcp")):
        return _python()
    if source.is_relative_to(ROOT) and not source.is_relative_to(sys.prefix):
        return Part("hitbox-editor", "", (ROOT / "LICENSE",))
    if source.name.startswith("libcrypto"):
        return Part("OpenSSL", "", _standard_texts("Apache-2.0"))
    is_pythons = source.resolve().is_relative_to(Path(sys.base_prefix).resolve())
    is_library = source.name.startswith("lib") and not source.name.startswith("libpython")
    return (_linux_package(source) if is_library else None) or (_python() if is_pythons else None)


def _linux_package(library: Path) -> Part | None:
    def answer(*command: str) -> list[str]:
        if not shutil.which(command[0]):
            return []
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return done.stdout.splitlines() if done.returncode == 0 else []

    texts = answer("rpm", "--query", "--licensefiles", "--file", str(library))
    for line in answer("dpkg-query", "--search", f"*/{library.resolve().name}"):
        texts = [f"/usr/share/doc/{line.partition(':')[0]}/copyright"]
    for package in answer("pacman", "--query", "--quiet", "--owns", str(library)):
        texts = [str(text) for text in Path("/usr/share/licenses", package).glob("*")]
    found = tuple(filter(Path.is_file, map(Path, texts)))
    return Part(library.name.partition(".so")[0], "", found) if found else None
