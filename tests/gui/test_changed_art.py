"""Aseprite layers, and accepting a repaint, through the window."""

from dataclasses import replace

from hitbox_editor import authoring
from hitbox_editor.art.frames import frame_image, is_stale
from tests.gui.driver import press
from tests.importers.aseprite.test_layers import fighter
from tests.importers.samples import pixels, sprite


def test_layers_are_given_roles_repainted_and_undone(ui, tmp_path):
    def reply(dialog):
        assert (dialog.roles["hitboxes/sword"], dialog.roles["guide"]) == ("hit", "art")
        box = dialog.choices["Hurtbox"]
        box.setCurrentIndex(box.findText("Zone: push"))
        press("Apply")(dialog)

    def second():
        return ui.session.committed.frames[1]

    ui.open(fighter(tmp_path / "a.aseprite"))
    assert pixels(frame_image(ui.frame)) == pixels(sprite(0))
    ui.expect(reply)
    ui.command("Aseprite layers")
    assert [zone.kind for zone in second().zones] == ["push", "hit"]
    fighter(tmp_path / "a.aseprite", reach=16)
    ui.wait(lambda: max(x for x, _ in second().vertices.values()) == 8)
    ui.keys("Ctrl+Z")
    assert [zone.kind for zone in second().zones] == ["hurt", "hit"]
    assert max(x for x, _ in second().vertices.values()) == 8


def test_accepting_a_repaint_keeps_the_flag_until_it_is_accepted_too(ui, tmp_path):
    sprite(0).save(tmp_path / "a.png")
    document = authoring.fit(authoring.import_art(tmp_path / "a.png"))
    document = document.with_frame(0, replace(document.frames[0], review=("hull",)))
    authoring.save_document(document, tmp_path / "a.hitbox.json")
    sprite(1).save(tmp_path / "a.png")
    ui.open(tmp_path / "a.hitbox.json")
    for review in (("hull",), False):
        ui.keys("Ctrl+Return")
        assert ui.frame.review == review and not is_stale(ui.frame)
