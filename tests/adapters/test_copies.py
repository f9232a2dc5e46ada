import shutil
import subprocess
import sys

from tests.inputs import ROOT, SAMPLES

GAME = """
import sys
sys.modules["hitbox_editor"] = None
import pygame, pymunk
from hitbox_runtime import Body, HitboxError, load
from pygame_adapter import Sprites
from pymunk_adapter import make_shapes, zone_of

ship = load(sys.argv[1], y_axis="down")
print(Sprites(ship).draw(pygame.Surface((99, 99)), Body(ship, 50, 50)))
print(zone_of(make_shapes(pymunk.Body(), ship)[0]).name)
try:
    Sprites(ship, [])
except HitboxError:
    print("caught")
"""


def test_a_game_can_carry_the_adapters_beside_its_copy_of_the_runtime(tmp_path):
    subprocess.run([sys.executable, "-m", "hitbox_editor", "runtime", tmp_path], check=True, cwd=ROOT)
    for adapter in (ROOT / "hitbox_editor" / "adapters").glob("*_adapter.py"):
        shutil.copy(adapter, tmp_path)
    (tmp_path / "game.py").write_text(GAME)
    command = [sys.executable, "game.py", SAMPLES / "ship.hitbox.json"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.splitlines()[-3:] == ["Rect(26, 26, 48, 48)", "nose", "caught"], result.stderr
