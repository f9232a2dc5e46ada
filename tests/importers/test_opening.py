import codecs
import json
import subprocess
import sys

import pytest

from hitbox_editor.art.frames import frame_image
from hitbox_editor.importers import IMPORTERS, import_files, import_path
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.importers import engine_samples, samples
from tests.importers.samples import pixels, sprite
from tests.inputs import ROOT


@pytest.mark.parametrize(
    ("name", "options"), [("a.gif", {"disposal": 2}), ("a.png", {}), ("a.webp", {"lossless": True})]
)
def test_an_animated_image(tmp_path, name, options):
    images = [sprite(seed) for seed in range(3)]
    for image in images:
        image.putpixel((5, 15), (1, 2, 3, 255))
    images[0].save(
        tmp_path / name, save_all=True, append_images=images[1:], duration=[40, 80, 120], loop=0, **options
    )
    document = import_path(tmp_path / name).document
    assert [pixels(frame_image(frame)) for frame in document.frames[::-1]] == [
        pixels(i) for i in images[::-1]
    ]
    assert [(a.durations_ms, a.loop) for a in document.animations] == [((40, 80, 120), True)]


def test_every_format_is_known_by_content_and_survives_saving(tmp_path):
    used = set()
    for path in (*samples.one_of_each(tmp_path), *engine_samples.one_of_each(tmp_path)):
        document = import_path(path).document
        used |= {row.label for row in IMPORTERS if any(path.match(pattern) for pattern in row.patterns)}
        save_document(document, tmp_path / "saved.txt")
        assert import_path(tmp_path / "saved.txt").document == open_document(tmp_path / "saved.txt")
        # Only its own name says which image a .meta is for.
        misnamed = path.with_name(f"{path.stem if path.suffix in ('.meta', '.plist') else 'misnamed'}.JPG")
        misnamed.write_bytes(path.read_bytes())
        art = [pixels(frame_image(frame)) for frame in import_path(misnamed).document.frames if frame.image]
        assert art[: len(document.frames)] == [pixels(frame_image(f)) for f in document.frames if f.image]
    assert used == {row.label for row in IMPORTERS} - {"Hitbox files"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_text_in_any_usual_encoding_with_any_line_end(tmp_path, encoding):
    for path in samples.one_of_each(tmp_path)[:6]:
        clean, text = import_path(path), path.read_text()
        for line_end in ("\n", "\r\n"):
            path.write_bytes(codecs.encode(text.replace("\n", line_end), encoding))
            assert import_path(path) == clean


def test_reordered_keys_and_whole_numbers_written_as_fractions(tmp_path):
    for path in samples.one_of_each(tmp_path)[:6]:
        if path.read_text().startswith("{"):
            clean = import_path(path)
            path.write_text(json.dumps(json.loads(path.read_text(), parse_int=float), sort_keys=True))
            assert import_path(path) == clean


def test_a_hitbox_file_is_not_mixed_with_other_files(tmp_path):
    sprite(0).save(tmp_path / "a.png")
    save_document(import_path(tmp_path / "a.png").document, tmp_path / "a.hitbox.json")
    with pytest.raises(HitboxError, match="together with other files"):
        import_files([tmp_path / "a.png", tmp_path / "a.hitbox.json"])


def test_opening_an_image_loads_no_other_format(tmp_path):
    sprite(0).save(tmp_path / "a.png")
    code = "import sys, hitbox_editor.importers as i; i.import_path(sys.argv[1]); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code, tmp_path / "a.png"], capture_output=True, text=True, cwd=ROOT, check=True
    )
    assert not {"numpy", "shapely", "pyexpat", "hitbox_editor.art.aseprite.file"} & set(run.stdout.split())
