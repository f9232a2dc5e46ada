import pytest
from click.testing import CliRunner

from hitbox_editor.cli.group import cli
from hitbox_editor.runtime import load
from tests.importers.aseprite.test_layers import fighter


@pytest.mark.parametrize("command", [["import"], ["trace", "--shape", "box"]])
@pytest.mark.parametrize(
    ("value", "kind"), [("auto", "hit"), ("hitboxes/sword=sensor", "sensor"), ("sword", None)]
)
def test_a_layer_is_given_a_role(tmp_path, command, value, kind):
    out = tmp_path / "a.hitbox.json"
    result = CliRunner().invoke(
        cli, [*command, str(fighter(tmp_path / "a.ase")), "-o", str(out), "--layer", value]
    )
    assert result.exit_code == (0 if kind else 2)
    assert not kind or {zone.name: zone.kind for zone in load(out).frames[1].zones}["sword"] == kind
