"""Drawing the game."""

import random
from dataclasses import dataclass

import pygame
from pygame import Vector2

from hitbox_editor.adapters.pygame_adapter import Camera, Sprites, draw_hull
from hitbox_editor.runtime import Body

from .game import ARMOUR, HEIGHT, LASER, LASER_LENGTH, RELOAD, TICK, WIDTH, Event, Game, position

ZOOM = 2
SIZE = (WIDTH * ZOOM, HEIGHT * ZOOM)
HELP = "Arrows: fly      Space: lasers      X: bolt      H: hulls      Touch a dock to repair"

# For each kind of event: how many sparks, their top speed, their longest life, and their colours.
SPARKS = {
    "exhaust": (3, 25, 0.3, ("#ffe681", "#ffc53d", "#ee932b")),
    "trail": (1, 8, 0.35, ("#9af0ff", "#35c3eb")),
    "spark": (8, 110, 0.3, ("#ffffff", "#ffe681")),
    "hurt": (24, 130, 0.5, ("#f0524a", "#ffc53d", "#ffffff")),
    "burst": (50, 100, 0.9, ("#bd9f8a", "#947773", "#6d5563", "#ffc53d")),
    "smoke": (1, 14, 0.8, ("#565f8a", "#3d4268", "#ee932b")),
}


@dataclass
class Spark:
    at: Vector2
    velocity: Vector2
    life: float
    colour: str


class View:
    def __init__(self, game: Game) -> None:
        self.camera = Camera(zoom=ZOOM)
        self.sprites = {name: Sprites(hitbox) for name, hitbox in game.hitboxes.items() if name != "laser"}
        self.font, self.large_font = pygame.font.Font(None, 24), pygame.font.Font(None, 56)
        self.random = random.Random(0)
        self.sky = self._sky()
        self.sparks: list[Spark] = []
        self.labels: list[tuple[float, Event]] = []
        self.show_hulls = False

    def _sky(self) -> pygame.Surface:
        clouds = pygame.Surface((7, 5))
        for x in range(7):
            for y in range(5):
                glow = self.random.choice(("#1b2c55", "#2d2050", "#141a38"))
                clouds.set_at((x, y), pygame.Color("#0f1026").lerp(glow, self.random.random()))
        sky = pygame.transform.smoothscale(clouds, SIZE)
        for _ in range(260):
            x, y = self.random.randrange(WIDTH) * ZOOM, self.random.randrange(HEIGHT) * ZOOM
            sky.fill(sky.get_at((x, y)).lerp("#d5dff0", self.random.random() ** 3), (x, y, ZOOM, ZOOM))
        return sky

    def update(self, game: Game) -> None:
        """Call after each tick."""
        events = list(game.events)
        for name in () if game.is_over else sorted(game.broken):
            corner = self.random.choice(game.ship.polygons()[name][0])
            events.append(Event("smoke", position(game.ship).lerp(corner, 0.85)))
        for event in events:
            if event.text:
                self.labels.append((game.time, event))
            count, speed, life, colours = SPARKS.get(event.kind, (0, 0, 0, ()))
            for _ in range(count):
                velocity = Vector2(self.random.uniform(0, speed), 0).rotate(self.random.uniform(0, 360))
                if event.kind == "exhaust":
                    velocity += game.ship.data.velocity - game.heading * 110
                self.sparks.append(
                    Spark(
                        event.at.copy(),
                        velocity,
                        life * self.random.uniform(0.4, 1),
                        self.random.choice(colours),
                    )
                )
        for spark in self.sparks:
            spark.at += spark.velocity * TICK
            spark.life -= TICK
        self.sparks = [spark for spark in self.sparks if spark.life > 0]
        self.labels = [(since, event) for since, event in self.labels if 0 <= game.time - since < 1.6]

    def draw(self, screen: pygame.Surface, game: Game) -> None:
        screen.blit(self.sky, (0, 0))
        bodies = [*game.world.bodies, *game.bolts]
        is_blinking = game.time < game.ready["hurt"] and int(game.time * 12) % 3 == 0
        for body in bodies:
            if body.layer == LASER:
                ends = position(body), position(body) + Vector2(LASER_LENGTH, 0).rotate(body.angle)
                for colour, width in (("#f0524a", 5), ("#ffebcf", 1)):
                    pygame.draw.line(screen, colour, ends[0] * ZOOM, ends[1] * ZOOM, width)
            elif not (body is game.ship and is_blinking):
                self.sprites[body.data.name].draw(screen, body, self.camera)
        for spark in self.sparks:
            side = ZOOM * (2 if spark.life > 0.15 else 1)
            pygame.draw.rect(screen, spark.colour, (spark.at * ZOOM, (side, side)))
        for body in bodies if self.show_hulls else ():
            lit = {hit.zone_a.name for hit in game.hits if hit.a is body}
            lit |= {hit.zone_b.name for hit in game.hits if hit.b is body}
            draw_hull(screen, body, self.camera, bounds=True, lit=lit)
        for since, event in self.labels:
            above = event.at * ZOOM - (0, 50 + 25 * (game.time - since))
            self._write(screen, event.text, above, "#ff8d6b" if event.kind == "hurt" else "#9af0ff")
        self._panel(screen, game)

    def _write(
        self, screen: pygame.Surface, text: str, at: Vector2, colour: str, large: bool = False
    ) -> None:
        font = self.large_font if large else self.font
        for offset, shade in (((2, 2), "#0b0b1c"), ((0, 0), colour)):
            image = font.render(text, True, shade)
            screen.blit(image, image.get_rect(center=at + offset).clamp(screen.get_rect()))

    def _panel(self, screen: pygame.Surface, game: Game) -> None:
        # The damage chart is the ship's own hull, drawn zone by zone.
        for name, rings in Body(game.ship.hitbox, 50, 50, scale=1.4).polygons().items():
            pygame.draw.polygon(screen, "#f0524a" if name in game.broken else "#27a3a3", rings[0])
            pygame.draw.polygon(screen, "#0f1026", rings[0], 2)
        for i in range(ARMOUR):
            screen.fill("#62d4b8" if i < game.ship.data.health else "#2b2d4f", (100 + 12 * i, 34, 10, 14))
        charge = 1 - max(0, game.ready["bolt"] - game.time) / RELOAD["bolt"]
        screen.fill("#2b2d4f", (100, 54, 12 * ARMOUR - 2, 6))
        screen.fill("#35c3eb", (100, 54, (12 * ARMOUR - 2) * charge, 6))
        middle = SIZE[0] / 2
        self._write(screen, str(game.score), Vector2(middle, 40), "#ffffff", large=True)
        self._write(screen, HELP, Vector2(middle, SIZE[1] - 22), "#7c89b3")
        if game.is_over:
            self._write(screen, "Ship lost", Vector2(middle, 320), "#ff8d6b", large=True)
            self._write(screen, "Press Enter to fly again", Vector2(middle, 370), "#d5dff0")
