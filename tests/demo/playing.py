"""Playing a demo's world without a keyboard."""

from demo_game.player import Controls

STEP = 1 / 30


def wait(world, seconds, direction=(0, 0)):
    for _ in range(round(seconds / STEP)):
        world.update(STEP, Controls(direction))


def play_out(view, seconds):
    world = view.stage.world
    while not world.outcome and world.time < seconds:
        view.on_update(STEP)
    return world


def keep_only(world, kind):
    """Leave one enemy, awake."""
    kept = next(enemy for enemy in world.enemies if type(enemy) is kind)
    for enemy in list(world.enemies):
        if enemy is not kept:
            enemy.kill()
    world.time += world.grace_left
    return kept
