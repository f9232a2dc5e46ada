"""The window and the keyboard."""

import pygame

from .game import TICK_MS, Controls, Game
from .view import SIZE, View


def controls(held: set[int]) -> Controls:
    attack = "punch" if pygame.K_z in held else "kick" if pygame.K_x in held else None
    walk = (pygame.K_RIGHT in held) - (pygame.K_LEFT in held)
    return Controls(walk, pygame.K_UP in held, pygame.K_DOWN in held, attack)


def main() -> Game:
    """Play until the window closes, and return the last round."""
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Brawler")
    screen, clock = pygame.display.set_mode(SIZE, pygame.SCALED | pygame.RESIZABLE), pygame.Clock()
    game = Game()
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
                view.show_zones ^= event.key == pygame.K_h
                if event.key == pygame.K_RETURN and game.is_over:
                    game = Game()
        game.tick(controls(held))
        view.update(game)
        view.draw(screen, game)
        pygame.display.flip()
        clock.tick(1000 / TICK_MS)


if __name__ == "__main__":
    main()
