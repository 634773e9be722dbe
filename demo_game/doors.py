"""What the player uses with E: doors and stairs."""

import arcade

import gamepath as gp
from demo_game import TILE, Point
from demo_game.art import texture
from demo_game.player import Player

LOCKED = "locked"  # The area of locked doors. Guards cross it, as they have keys.
REACH = 0.9 * TILE


class Door(arcade.Sprite):
    """A door of the map. Enemies whose paths it cuts, or could shorten, reroute by themselves."""

    def __init__(self, kind: str, place: gp.MapObject, level: gp.Level) -> None:
        super().__init__(texture("door"))
        width, height = place.size
        self.position = place.position
        self.size = width or TILE, height or TILE
        self.is_locked = kind == "locked_door"
        self._place = place
        self._level = level
        self.set_open(kind == "door")

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        shut = "locked_door" if self.is_locked else "closed_door"
        self.texture = texture("door" if is_open else shut)
        if is_open:
            self._level.unblock(self._place)
        else:
            self._level.block(self._place, area=LOCKED if self.is_locked else None)

    def is_in_reach(self, player: Player) -> bool:
        return -0.01 < player.gap_to(self.rect) < REACH

    def prompt(self, player: Player) -> str:
        if self.is_locked:
            return "E  unlock" if player.has_key else "Locked"
        return "E  shut" if self.is_open else "E  open"

    def use(self, player: Player) -> bool:
        if self.is_locked and not player.has_key:
            return False
        self.is_locked = False
        self.set_open(not self.is_open)
        return True


class Stairs(arcade.Sprite):
    """One end of a link of the map. Enemies take links by themselves."""

    def __init__(self, position: Point, other_end: Point) -> None:
        super().__init__(texture("stairs"), 1, *position)
        self._other_end = other_end

    def is_in_reach(self, player: Player) -> bool:
        return player.gap_to(self.rect) < REACH / 2

    def prompt(self, player: Player) -> str:
        return "E  enter"

    def use(self, player: Player) -> bool:
        player.put(self._other_end)
        return True


def stairs_of(level: gp.Level) -> list[Stairs]:
    """Stairs at each end of a link from which anyone may set out."""
    links = [link for link in level.links if link.area is None]
    return [Stairs(link.a, link.b) for link in links] + [
        Stairs(link.b, link.a) for link in links if link.both_ways
    ]
