"""The chase in pygame. Move with the arrow keys."""

from pathlib import Path

import pygame
from pygame import K_DOWN, K_LEFT, K_RIGHT, K_UP

import gamepath as gp

MAPS = Path(__file__).parent.parent / "maps"


class Actor(pygame.sprite.Sprite):
    def __init__(self, thing, group):
        super().__init__(group)
        self.kind = thing.type
        self.image = pygame.image.load(MAPS / f"sprites/{thing.type}.png")
        self.rect = self.image.get_frect(center=thing.position)


def on_caught(agent):
    pygame.display.set_caption(f"Caught by a {agent.body.kind}!")


level = gp.load_map(MAPS / "dungeon.tmx", y_down=True)
crowd, actors = gp.Crowd(level), pygame.sprite.Group()
player = next(Actor(thing, actors) for thing in level.objects if thing.type == "player")
for thing in level.objects:
    if thing.layer == "Enemies":
        crowd.add(Actor(thing, actors), speed=120).chase(player, on_reach=on_caught)

pygame.init()
screen, clock = pygame.display.set_mode((1280, 720)), pygame.time.Clock()
world = pygame.Surface(level.layout.bounds[2:])
while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    dt, held = clock.tick(60) / 1000, pygame.key.get_pressed()
    step = 180 * dt * (held[K_RIGHT] - held[K_LEFT]), 180 * dt * (held[K_DOWN] - held[K_UP])
    player.rect.center = crowd.slide(player, step, size=20)
    crowd.update(dt)

    world.fill("gray12")
    for y, x in zip(*level.grid.walkable.nonzero(), strict=True):
        world.fill("slategray", (32 * x, 32 * y, 32, 32))
    actors.draw(world)
    screen.fill("gray12")
    screen.blit(world, (640 - player.rect.centerx, 360 - player.rect.centery))
    pygame.display.flip()
