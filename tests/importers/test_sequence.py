from hitbox_editor.importers import import_files, import_path, numbered_siblings
from tests.importers.helpers import steps
from tests.importers.samples import sprite


def test_a_folder_and_numbered_files_come_in_natural_order(tmp_path):
    for seed, name in enumerate(["walk10.png", "Walk2.PNG", "walk1.png", "idle.png", "._walk3.png"]):
        sprite(seed).save(tmp_path / name)
    (tmp_path / "notes.txt").write_text("x")
    document = import_path(tmp_path).document
    assert [frame.name for frame in document.frames] == ["idle", "walk1", "Walk2", "walk10"]
    assert steps(document) == {"walk": (1, 2, 3)}
    siblings = numbered_siblings(tmp_path / "walk10.png")
    assert [path.name for path in siblings] == ["walk1.png", "Walk2.PNG", "walk10.png"]
    assert steps(import_files(siblings).document) == {"walk": (0, 1, 2)}
    assert numbered_siblings(tmp_path / "idle.png") == [tmp_path / "idle.png"]


def test_a_folder_of_folders_has_an_animation_for_each(tmp_path):
    for folder in ("idle", "run"):
        (tmp_path / folder).mkdir()
        for number in range(2):
            sprite(number).save(tmp_path / folder / f"{number}.png")
    assert steps(import_path(tmp_path).document) == {"idle": (0, 1), "run": (2, 3)}
