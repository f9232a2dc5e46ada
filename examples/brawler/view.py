"""Drawing the game."""

import pygame
from pygame import Vector2

from hitbox_editor.adapters.pygame_adapter import Camera, Sprites, draw_hull
from hitbox_editor.runtime import Strike

from .game import HEALTH, HEIGHT, WIDTH, Game

ZOOM = 3
SIZE = (WIDTH * ZOOM, HEIGHT * ZOOM)
HELP = "Arrows: walk, jump, drop      Z: punch      X: kick      H: zones"
SPARK_TICKS = 24


class View:
    def __init__(self, game: Game) -> None:
        self.camera = Camera(zoom=ZOOM)
        self.sprites = Sprites(game.player.body.hitbox)
        self.font = pygame.font.Font(None, 26)
        dusk = pygame.Surface((1, 3))
        for y, colour in enumerate(("#1b1f45", "#4b3a6e", "#c9747a")):
            dusk.set_at((0, y), colour)
        self.sky = pygame.transform.smoothscale(dusk, SIZE)
        self.sparks: list[tuple[int, Strike]] = []
        self.show_zones = False

    def update(self, game: Game) -> None:
        """Call after each tick."""
        self.sparks = [(since, hit) for since, hit in self.sparks if 0 <= game.ticks - since < SPARK_TICKS]
        self.sparks += [(game.ticks, hit) for hit in game.hits]

    def draw(self, screen: pygame.Surface, game: Game) -> None:
        screen.blit(self.sky, (0, 0))
        for body, fill, edge in ((game.ground, "#23263f", "#62d4b8"), (game.platform, "#6d5563", "#e0b48c")):
            ring = [Vector2(corner) * ZOOM for corner in body.polygons()["hull"][0]]
            pygame.draw.polygon(screen, fill, ring)
            pygame.draw.polygon(screen, edge, ring, ZOOM)
        for fighter, left, colour in (
            (game.player, 20, "#62d4b8"),
            (game.opponent, SIZE[0] - 320, "#f0524a"),
        ):
            self.sprites.draw(screen, fighter.body, self.camera)
            pygame.draw.circle(screen, colour, Vector2(fighter.body.x, fighter.body.y - 60) * ZOOM, 5)
            if self.show_zones:
                draw_hull(screen, fighter.body, self.camera)
            screen.fill("#0f1026", (left - 3, 17, 306, 20))
            screen.fill(colour, (left, 20, 300 * fighter.health / HEALTH, 14))
        for since, hit in self.sparks:
            at, age = Vector2(hit.point) * ZOOM, game.ticks - since
            for angle in range(0, 360 if age < 8 else 0, 45):
                ray = Vector2(1, 0).rotate(angle)
                pygame.draw.line(screen, "#ffe681", at + ray * 3 * age, at + ray * (10 + 3 * age), ZOOM)
            self._write(
                screen, hit.zone_b.name, Vector2(hit.b.x * ZOOM, (hit.b.y - 68) * ZOOM - age), "#ffe681"
            )
        self._write(screen, HELP, Vector2(SIZE[0] / 2, SIZE[1] - 24), "#9aa5cc")
        if game.is_over:
            result = "You win" if game.player.health else "You lose"
            self._write(screen, f"{result}. Press Enter to fight again", Vector2(SIZE[0] / 2, 110), "#ffffff")

    def _write(self, screen: pygame.Surface, text: str, at: Vector2, colour: str) -> None:
        image = self.font.render(text, True, colour)
        screen.blit(image, image.get_rect(center=at))
