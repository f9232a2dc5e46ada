"""The window and the keyboard."""

import pygame

from .game import TICK, Controls, Game
from .view import SIZE, View


def controls(held: set[int]) -> Controls:
    left, right = bool(held & {pygame.K_LEFT, pygame.K_a}), bool(held & {pygame.K_RIGHT, pygame.K_d})
    return Controls(
        right - left, bool(held & {pygame.K_UP, pygame.K_w}), pygame.K_SPACE in held, pygame.K_x in held
    )


def main(seed: int | None = None) -> Game:
    """Play until the window closes, and return the last round."""
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Asteroids")
    screen, clock = pygame.display.set_mode(SIZE, pygame.SCALED | pygame.RESIZABLE), pygame.Clock()
    game = Game(seed)
    view = View(game)
    held: set[int] = set()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
                return game
            if event.type == pygame.KEYUP:
                held.discard(event.key)
            elif event.type == pygame.KEYDOWN:
                held.add(event.key)
                view.show_hulls ^= event.key == pygame.K_h
                if event.key == pygame.K_RETURN and game.is_over:
                    game = Game(seed)
        game.tick(controls(held))
        view.update(game)
        view.draw(screen, game)
        pygame.display.flip()
        clock.tick(1 / TICK)


if __name__ == "__main__":
    main()
