"""Take the brawler's picture: `python -m docs.scripts.samples.brawler_picture`."""

from pathlib import Path

import pygame
from PIL import Image

from examples.brawler.game import Controls, Game
from examples.brawler.view import SIZE, View

pygame.font.init()
game = Game()
view, screen = View(game), pygame.Surface(SIZE)
view.show_zones = True
while not view.sparks or game.ticks < view.sparks[0][0] + 3:
    is_near = game.opponent.body.x - game.player.body.x < 36
    game.tick(Controls(attack="kick") if is_near else Controls(walk=1))
    view.update(game)
view.draw(screen, game)
picture = Image.frombytes("RGB", SIZE, pygame.image.tobytes(screen, "RGB"))
picture.save(Path(__file__).resolve().parents[2] / "images" / "brawler.png", optimize=True)
