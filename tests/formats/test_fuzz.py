"""Whatever is done to a map's files, loading gives a level or a MapError."""

import json
import os
import random
import re
import shutil
from pathlib import Path

import pytest

import gamepath as gp
from tests.formats.making import write

FIXTURES = Path(__file__).parent / "fixtures"
MAPS = Path(__file__).parents[2] / "maps"
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "100"))

WORDS = [
    "", "0", "1", "-1", "3", "0.5", "1e-9", "999", "-999999", "4294967295", "2147483649", "1e30",
    "nan", "9" * 5000, "x", "true", "..", "/", "a\\b", "&#10;", "é", "group", "class", "list",
    "isometric", "hexagonal", "staggered", "oblique", "base64", "zstd", "grid", "center",
]  # fmt: skip
VALUES = [
    *WORDS,
    None,
    True,
    0,
    -1,
    2**31,
    10**400,
    0.25,
    float("inf"),
    "\0",
    "\ud800",
    [],
    {},
    [[]],
    [{}],
    {"a": 1},
]


def mutate_bytes(content, rng):
    start = rng.randrange(len(content) + 1)
    end = start + rng.choice([0, 1, 1, 5, 60, len(content)])
    return (
        content[:start]
        + rng.choice([b"", rng.randbytes(1), content[start:end] * 2])
        + content[end:]
    )


def mutate_xml(content, rng):
    lines = content.splitlines(keepends=True)
    if lines and rng.random() < 0.2:
        lines[rng.randrange(len(lines))] = rng.choice([b"", rng.choice(lines)])
        return b"".join(lines)
    found = list(re.finditer(rb' (\w+)="([^"]*)"', content))
    if not found:
        return content
    one, other = rng.choice(found), rng.choice(found)
    word = rng.choice(WORDS).encode()
    new = rng.choice([b"", b' %s="%s"' % (one[1], other[2]), *[b' %s="%s"' % (one[1], word)] * 4])
    return content[: one.start()] + new + content[one.end() :]


def mutate_json(content, rng):
    document = json.loads(content)
    places = list(places_in(document)) or [({"a": 1}, "a")]
    holder, key = rng.choice(places)
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = rng.choice(VALUES)
    return json.dumps(document).encode()


def places_in(value):
    keys = (
        value
        if isinstance(value, dict)
        else range(len(value))[:8]
        if isinstance(value, list)
        else ()
    )
    for key in keys:
        yield value, key
        yield from places_in(value[key])


def mutated(content, rng):
    if rng.random() < 0.15 or content[:1] not in b"<{":
        return mutate_bytes(content, rng)
    for _ in range(rng.choice([1, 1, 2, 3])):
        content = (mutate_json if content.startswith(b"{") else mutate_xml)(content, rng)
    return content


SOURCES = sorted(
    path
    for folder in (FIXTURES, MAPS)
    for path in folder.glob("*")
    if path.suffix in (".tmx", ".tmj", ".txt", ".map")
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_a_mutated_map_gives_a_level_or_a_map_error(tmp_path, source):
    path = shutil.copytree(source.parent, tmp_path / "maps") / source.name
    files = gp.load_map(path).files
    rng, outcomes = random.Random(source.name), set()
    for _ in range(ROUNDS):
        victim = rng.choice([path, *files])
        original = victim.read_bytes()
        write(victim.parent, mutated(original, rng), victim.name)
        try:
            list(gp.load_map(path).drawn_layers())
            outcomes.add("level")
        except gp.MapError as error:
            assert str(error).startswith(str(path))
            outcomes.add("error")
        victim.write_bytes(original)
    assert outcomes == {"level", "error"}
