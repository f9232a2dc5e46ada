"""Damages sample files at random. Each must be refused with one line, or give a document that saves.

A long run: python -m tests.importers.fuzz CASES [SEED]
"""

import json
import random
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from dataclasses import replace
from pathlib import Path

from hitbox_editor.art.images import IMAGE_SUFFIXES, forget_images
from hitbox_editor.exporters import export_document
from hitbox_editor.importers import import_path
from hitbox_editor.reimport import merge_import
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import document_bytes
from tests.exporters.figures import sheet_document
from tests.importers import engine_samples
from tests.importers.samples import one_of_each

ODD_VALUES = (
    *(None, True, False, 0, -1, 1, 2, 0.5, -0.001, 1e-9, 300, 65536, 2e8, -2e8, 10**30, 1e308),
    *("", " ", "x", "1", "nan", "inf", "../..", "a" * 5000, "\0", "\n\x1b[2J", "tiles.png", "true", "{"),
    *([], {}, [[]], [None], [0, 1], {"x": 1}, {"x": {}}),
)


def _slots(value):
    keys = value.keys() if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from _slots(value[key])


def _changed_json(data, rng):
    root = json.loads(data)
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        if slots := list(_slots(root)):
            parent, key = rng.choice(slots)
            other, other_key = rng.choice(slots)
            if rng.random() < 0.2:
                del parent[key]
            else:
                value = rng.choice(ODD_VALUES) if rng.random() < 0.8 else other[other_key]
                parent[key] = json.loads(json.dumps(value))
    return json.dumps(root).encode()


def _changed_xml(data, rng):
    text = data.decode()
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        match = rng.choice(list(re.finditer(r'(\w+)="[^"]*"|(?<=[" ,])\d+(?=[ ,])', text)))
        value = str(rng.choice(ODD_VALUES)).replace('"', "")
        new = value if not match[1] else "" if rng.random() < 0.2 else f'{match[1]}="{value}"'
        text = text[: match.start()] + new + text[match.end() :]
    return text.encode()


def _changed_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        at, roll = rng.randrange(len(data) + 1), rng.random()
        if roll < 0.75:
            patch = rng.choice(
                (rng.randbytes(1), rng.randbytes(1), b"\0", b"\1", b"\2", b"\xff", b"\xff\x7f")
            )
            data[at : at + len(patch)] = patch
        elif roll < 0.85:
            del data[at : at + rng.randint(1, 20)]
        elif roll < 0.95:
            data[at:at] = data[rng.randrange(len(data) + 1) :][:20]
        else:
            del data[at:]
    return bytes(data)


def _changed_text(data, rng):
    """Replaces words, numbers and quoted text, or drops, repeats and moves lines."""
    text = data.decode()
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        pattern = r".*\n" if rng.random() < 0.25 else r'(?<=>)[^<\s]+|"[^"\n]*"|-?[\d.]+|\w+'
        match, other = rng.choices(list(re.finditer(pattern, text)), k=2)
        odd = rng.choice(ODD_VALUES)
        new = rng.choice((str(odd), json.dumps(odd), str(rng.randint(-30, 30)), other[0], ""))
        text = text[: match.start()] + new + text[match.end() :]
    return text.encode()


_STRUCTURED = {
    **dict.fromkeys((".json", ".tsj", ".tmj"), _changed_json),
    **dict.fromkeys((".xml", ".tsx", ".tmx"), _changed_xml),
    **dict.fromkeys((".atlas", ".plist", ".tres", ".tscn", ".meta"), _changed_text),
}


def _sample_files(folder):
    (engines := folder / "engines").mkdir()
    (exports := folder / "exports").mkdir()
    document = sheet_document(exports)
    for to in ("phaser", "libgdx"):
        export_document(
            replace(document, frames=document.frames[2:4], animations=()), to, exports / f"{to}.json"
        )
    binary = engine_samples.cocos(engines / "binary.bplist", engine_samples.WALK, binary=True)
    others = [*engine_samples.one_of_each(engines), binary, exports / "phaser.json", exports / "libgdx.json"]
    return one_of_each(folder) + others


def fuzz(folder, cases, seed, on_failure=None):
    """How many cases were read and how many refused. Anything else raises, or goes to `on_failure`."""
    samples = [(path, path.read_bytes(), import_path(path).document) for path in _sample_files(folder)]
    # Our own readers get most of the cases, and Pillow's the rest.
    weights = [
        12 if path.suffix == ".aseprite" else 1 if path.suffix in IMAGE_SUFFIXES else 4
        for path, *_ in samples
    ]
    outcomes = Counter()
    for case in range(cases):
        rng = random.Random(f"{seed} {case}")
        ((path, data, sound),) = rng.choices(samples, weights)
        change = _STRUCTURED.get(path.suffix) if rng.random() < 0.8 else None
        path.write_bytes((change or _changed_bytes)(data, rng))
        forget_images()
        start = time.process_time()
        try:
            outcomes[_outcome(path, sound)] += 1
        except Exception as error:
            error.add_note(f"seed {seed}, case {case}, {path.name}")
            if on_failure is None:
                raise
            on_failure(error)
            outcomes["failed"] += 1
        outcomes["slowest_ms"] = max(outcomes["slowest_ms"], round(1000 * (time.process_time() - start)))
        path.write_bytes(data)
    return outcomes


def _outcome(path, sound):
    try:
        document = import_path(path).document
    except HitboxError as error:
        assert str(path.parent) in str(error) and "\n" not in str(error), error
        return "refused"
    document_bytes(document, path.with_name("out.hitbox.json"))
    document_bytes(merge_import(sound, document)[0], path.with_name("out.hitbox.json"))
    return "read"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        seed = int(sys.argv[2]) if len(sys.argv) > 2 else 1
        counts = fuzz(
            Path(scratch), int(sys.argv[1]), seed, lambda error: traceback.print_exception(error, limit=-3)
        )
    print(dict(counts))
    sys.exit(bool(counts["failed"]))
