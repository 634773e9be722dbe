"""What the names that people give layers, objects and properties mean."""

import functools
import re
import unicodedata
from enum import Enum, auto
from itertools import dropwhile


class Sense(Enum):
    """What a name says of the things that bear it."""

    COLLISION = auto()  # Made to block: "Collisions", "trees_blocking".
    WALL = auto()  # A picture of something that blocks: "Stone Walls", "Platforms".
    LIKE_WALL = auto()  # Often a wall, and sometimes not: "Blocks", "Hitboxes".
    OPEN = auto()  # Does not block, or does not stay: "nonblocking", "Moving Platforms".
    LOOSE = auto()  # Walks about, is picked up or is walked into: "Enemies", "Coins", "Exit".
    HAZARD = auto()  # "Spikes", "Don't Touch".
    BACKGROUND = auto()
    OVERHEAD = auto()  # "Above Player", "Roofs".
    FOREGROUND = auto()  # Drawn over the player in some games, and stood on in others.
    GROUND = auto()  # The floor from above, and solid from the side.
    FLOOR = auto()  # Lies flat, or is only for show: "Grass", "Decor".
    UNKNOWN = auto()


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(" ".join(patterns).split()))


_ACCENTS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")
_WORD_BREAKS = re.compile(
    r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z]{2})|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})"
    r"|(?<=[a-z]{2}[a-oq-z])(?=layers?\b)|(?<=\b[Nn]o)(?=coll)|(?<=\b[Nn]on)(?=col|block|solid|walk)"
)
_COLLISION = _any_of(
    r"\w{0,12}[ck]oll?iss?(ion(s|es|en|i|e)?|ao|oes) coll?id(e|es|ers?|ing|[aei]bles?|eables?)",
    r"blocking blockers? impass[ai]bles? unwalkable unpassable коллизи[яи]",
)
_ABBREVIATED = _any_of("coll?s?")
_SOLID = _any_of("solids? blocked")
_WALL = _any_of(
    "(wall|obstacle)s? murs? muros? pared(es?)? mauern? wande стен[аы] препятствия obstaculos?"
)
_PLATFORM = _any_of("platforms? plataformas? plate?formes? платформы")
_LIKE_WALL = _any_of("blocks? barriers? boundar(y|ies) hitbox(es)? physics")
_OF_WALLS = _COLLISION, _SOLID, _WALL, _PLATFORM, _LIKE_WALL
_PASSABLE = _any_of("walkable passable")
_NO = _any_of("no non not")
_MOVING = _any_of("moving fake")
_BACKGROUND = _any_of("back(ground|drop)s? bg parallax fondo? fundo фон")
_OVERHEAD = _any_of("overheads? above(player)? over overlays? roofs? rooftops? canopy treetops?")
_FOREGROUND = _any_of("foregrounds? fg")
_ACTOR = _any_of("(player|monster|npc|mob|zombie|spawn|spawner|spawnpoint)s? enemy enemies hero")
_PICKUP = _any_of("(coin|gem|item|pickup|powerup|collect[ai]ble|key|heart|potion)s?")
_WALKED_INTO = _any_of(
    "(ladder|exit|goal|trigger|checkpoint|portal|teleport|teleporter|warp|event)s? finish"
)
_HAZARD = _any_of("(hazard|spike|trap)s? death deadly danger damage kill touch")
_GROUND = _any_of("grounds? terrain")
_FLOOR = _any_of(
    "(floor|path|road|carpet|rug|shadow|light|flower|detail|bridge|deco|decor|decoration)s?",
    "grass dirt sand mud snow ice lighting decorative",
)
_LANDSCAPE = _any_of("(tree|rock|building|house|fence|pipe|brick|cliff)s? water furniture")
_TREASURE = _any_of("(star|diamond|treasure|chest|fruit)s?")
_EXIT = _any_of("(exit|goal|portal|flag)s? finish end")
_START = _any_of("player hero start starting spawn spawnpoint")
_DOOR = _any_of("(door|gate)s?")
_SHOP = _any_of("(shop|store|merchant|weapon|upgrade|ware)s? goods loot")
_SEE_THROUGH = _any_of("water lava (pit|hole|fence|window)s?")
_ONE_WAY = _any_of("oneway (jump|pass|drop)thr(ough|u) semisolid")
_IDLE = _any_of(
    "(layer|level|point|position|location|sprite|object|tile|shape|rect|area|zone|map|mask)s?",
    "box boxes start",
)
_DEFAULT = _any_of(r"obje\w* объект\w* layer calque capa camada слой de?")
# A property such as "explodes_on_collision" says what happens, and not what blocks.
_EVENT = _any_of("on upon after ignores? through pass near hit")


def words_of(name: str) -> list[str]:
    """A name's words in lower case, without accents, digits or punctuation.

    >>> words_of("stoneWalls_2")
    ['stone', 'walls']
    """
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", name))
    runs = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", plain))
    return _WORD_BREAKS.sub(" ", " ".join(runs)).casefold().split()


@functools.lru_cache(4096)
def sense_of(name: str) -> Sense:
    """What the name of a layer, an object or a class says.

    >>> sense_of("Stone Walls 2").name, sense_of("Wall shadows").name
    ('WALL', 'FLOOR')
    >>> sense_of("Enemy spawn points").name, sense_of("Enemy base").name
    ('LOOSE', 'UNKNOWN')
    """
    words = words_of(name)
    last = _telling(words)[-1:]
    is_of_walls = _has(words, *_OF_WALLS)
    if _has(_after_no(words), _PASSABLE):
        return Sense.COLLISION
    if _has(words, _MOVING) or _has(_after_no(words), *_OF_WALLS):
        return Sense.OPEN
    if _has(words, _BACKGROUND) or last == ["sky"]:
        return Sense.BACKGROUND
    if _has(words, _COLLISION) and not _has(words, _PICKUP, _WALKED_INTO, _HAZARD):
        return Sense.COLLISION
    if _has(last, _SOLID, _ABBREVIATED) or (
        _has(words, _SOLID) and _has(last, _GROUND, _LANDSCAPE)
    ):
        return Sense.COLLISION
    if _has(words, _OVERHEAD) and not _has(last, _GROUND, _FLOOR, _PLATFORM):
        return Sense.OVERHEAD
    if _has(last, _WALL, _PLATFORM):
        # "Wall objects" may as well be the torches that hang there.
        return Sense.LIKE_WALL if words[-1].startswith(("object", "sprite")) else Sense.WALL
    for sense, found in (
        (Sense.HAZARD, _has(last, _HAZARD) or (is_of_walls and _has(words, _HAZARD))),
        (Sense.LOOSE, _has(last, _ACTOR, _PICKUP, _WALKED_INTO) or words == ["start"]),
        (Sense.LOOSE, is_of_walls and _has(words, _PICKUP, _WALKED_INTO)),
        (Sense.LIKE_WALL, _has(last, _LIKE_WALL) or (is_of_walls and "and" in words)),
        (Sense.FOREGROUND, _has(words, _FOREGROUND)),
        (Sense.GROUND, _has(last, _GROUND)),
        (Sense.FLOOR, _has(last, _FLOOR, _PASSABLE)),
    ):
        if found:
            return sense
    return Sense.UNKNOWN


@functools.lru_cache(4096)
def blocks(property_name: str, value: bool) -> bool | None:
    """Whether a property with this value says that its bearer blocks. None if it does not say.

    >>> blocks("my_collide", True), blocks("isWalkable", True), blocks("dies_on_collision", True)
    (True, False, None)
    """
    words = words_of(property_name)
    last = words[-1:]
    if _has(words, _EVENT) or (_has(words, _NO) and not value):
        return None
    if _has(last, _COLLISION, _SOLID, _PASSABLE) or words in (["block"], ["blocks"]):
        return (value != _has(last, _PASSABLE)) != _has(words, _NO)
    # What is no wall may still be a tree.
    return True if value and _has(last, _WALL) and not _has(words, _NO) else None


def is_bare(name: str) -> bool:
    """Whether a name has one telling word: "Collision Boxes" has, and "Tree collisions" has two."""
    return len(_telling(words_of(name))) == 1


def names_platforms(name: str) -> bool:
    return _has(words_of(name), _PLATFORM)


def names_one_way(name: str) -> bool:
    return bool(_ONE_WAY.search("".join(words_of(name))))


def names_actors(name: str) -> bool:
    return _has(words_of(name), _ACTOR)


def names_doors(name: str) -> bool:
    return _has(words_of(name), _DOOR)


def names_pickups(name: str) -> bool:
    """Whether the last word is one such as "coins". "Dynamic Items" are crates to push."""
    words = words_of(name)
    return _has(_telling(words)[-1:], _PICKUP, _TREASURE) and "dynamic" not in words


def names_exits(name: str) -> bool:
    return _has(words_of(name), _EXIT)


def names_the_start(name: str) -> bool:
    """Whether a name is one such as "Player", "start" or "Player spawn point"."""
    words = words_of(name)
    return _has(words, _START) and all(_has([word], _START, _IDLE) for word in words)


def names_wares(name: str) -> bool:
    return _has(words_of(name), _SHOP, _PICKUP)


def names_see_through(name: str) -> bool:
    """Whether the last word is one such as "water", passing over "layer" and "blocking"."""
    words = [word for word in _telling(words_of(name)) if not _has([word], _COLLISION, _SOLID)]
    return _has(words[-1:], _SEE_THROUGH)


def suits_outlines(name: str) -> bool:
    """Whether bare shapes in a layer of this name are likely to be the outlines of obstacles."""
    words = words_of(name)
    is_default = all(map(_DEFAULT.fullmatch, words))
    return is_default or _has(_telling(words)[-1:], _LANDSCAPE, _GROUND)


def _after_no(words: list[str]) -> list[str]:
    return list(dropwhile(lambda word: not _NO.fullmatch(word), words))


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if not _IDLE.fullmatch(word)]


def _has(words: list[str], *kinds: re.Pattern[str]) -> bool:
    return any(kind.fullmatch(word) for kind in kinds for word in words)
