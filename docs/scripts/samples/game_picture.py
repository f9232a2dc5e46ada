"""Take the example game's picture: `python -m docs.scripts.samples.game_picture`."""

from pathlib import Path

import pygame
from PIL import Image

from examples.asteroids.game import Controls, Game, position
from examples.asteroids.view import SIZE, View

pygame.font.init()
game = Game(seed=3)
view, screen = View(game), pygame.Surface(SIZE)
view.show_hulls = True
since_split = 0
while since_split < 16:
    rock = min(
        (position(rock) - position(game.ship) for rock in game.rocks()),
        key=lambda v: v.length(),
        default=game.heading,
    )
    off = (game.heading.angle_to(rock) + 180) % 360 - 180
    game.tick(Controls((off > 2) - (off < -2), since_split > 0, game.time > 3, False))
    view.update(game)
    since_split += game.score >= 70
view.draw(screen, game)
picture = Image.frombytes("RGB", SIZE, pygame.image.tobytes(screen, "RGB"))
picture.save(Path(__file__).resolve().parents[2] / "images" / "asteroids.png", optimize=True)
