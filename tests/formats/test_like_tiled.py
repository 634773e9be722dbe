"""Projects, sheets and paths are read as Tiled reads them."""

import json

import PIL.Image
import pytest

import gamepath as gp
from tests.formats.making import (
    layer,
    load,
    needs_tiled,
    objects,
    picture,
    properties,
    run_tiled,
    shape,
    tmx,
    write,
)

SHEET = (
    '<tileset name="t" tilewidth="32" tileheight="32" tilecount="2" columns="2">'
    '<image source="t.png" width="64" height="32"/>{}</tileset>'
)
WALLS = layer("Walls", "#.")


def using(source):
    return f'<tileset firstgid="1" source="{source}"/>'


def project(folder, *types, **fields):
    write(folder, json.dumps({"propertyTypes": types, **fields}), "game.tiled-project")


def a_class(name, uses, *members):
    fields = [dict(zip(("name", "type", "value"), each, strict=True)) for each in members]
    return {"type": "class", "name": name, "useAs": uses, "members": fields}


def file_property(name, value):
    return f'<properties><property name="{name}" type="file" value="{value}"/></properties>'


@pytest.mark.parametrize(("size", "source"), [((64, 64), (32, 32)), ((128, 32), (96, 0))])
def test_a_sheet_that_has_grown_has_more_tiles(tmp_path, size, source):
    write(tmp_path, SHEET.format(""), "t.tsx")
    content = tmx((2, 1), layer("Walls", "4."), tileset=using("t.tsx"))
    with pytest.raises(gp.MapError, match=r"t\.png' has grown"):
        load(tmp_path, content)
    PIL.Image.new("RGBA", size).save(tmp_path / "t.png")
    level = load(tmp_path, content)
    assert picture(level) == "#."
    assert next(level.drawn_layers()).pictures[0].source == (*source, 32, 32)
    with pytest.raises(gp.MapError, match="tile id 5, which no tileset has; erase"):
        load(tmp_path, tmx((2, 1), layer("Walls", "5."), tileset=using("t.tsx")))


def test_a_projects_missing_object_types_are_done_without(tmp_path):
    project(tmp_path, objectTypesFile="../../AppData/objecttypes.xml")
    assert picture(load(tmp_path, tmx((2, 1), WALLS), "maps/map.tmx")) == "#."


SOLID, OPEN = ("solid", "bool", True), ("solid", "bool", False)


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        ([a_class("Door", ["object"], SOLID), {"type": "enum", "name": "Door"}], "##."),
        ([a_class("Door", ["layer"], OPEN), a_class("Door", ["object"], SOLID)], "##."),
        ([a_class("Door", ["object"], SOLID), a_class("Door", ["layer"], OPEN)], "##."),
        ([a_class("Door", ["tile", "property"], SOLID)], "#.."),
    ],
)
def test_a_class_is_found_by_its_name_and_its_use(tmp_path, types, expected):
    project(tmp_path, *types)
    door = objects("Things", shape(32, 0, 32, 32, type="Door"))
    assert picture(load(tmp_path, tmx((3, 1), layer("Walls", "#.."), door))) == expected


def test_inherited_files_are_given_from_the_maps_folder(tmp_path):
    project(tmp_path, a_class("Orc", ["object"], ("cry", "file", "cry.ogg"), ("no", "file", "")))
    script = file_property("script", "orc.lua")
    write(tmp_path, f'<template><object type="Orc">{script}</object></template>', "kinds/orc.tx")
    write(tmp_path, SHEET.format(f'<tile id="0">{file_property("art", "a.png")}</tile>'), "s/t.tsx")
    things = objects(
        "Things",
        shape(0, 32, inner=file_property("own", "./own.txt"), template="../kinds/orc.tx", gid=1),
    )
    content = tmx((2, 1), WALLS, things, tileset=using("../s/t.tsx"))
    assert load(tmp_path, content, "maps/map.tmx").objects[0].properties == {
        "cry": "../cry.ogg",
        "no": "",
        "script": "../kinds/orc.lua",
        "art": "../s/a.png",
        "own": "./own.txt",
    }


def test_lists_inside_classes_read_alike_from_json(tmp_path):
    route = [{"type": "object", "value": 4}, {"type": "object", "value": 5}]
    value = {"route": route, "night": {"route": route[:1]}}
    thing = {"properties": [{"name": "ai", "type": "class", "propertytype": "AI", "value": value}]}
    document = {"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8}
    document |= {"tileheight": 8, "layers": [{"type": "objectgroup", "objects": [thing]}]}
    level = load(tmp_path, json.dumps(document), "map.tmj", walls=[])
    assert level.objects[0].properties == {"ai": {"route": [4, 5], "night": {"route": [4]}}}


@pytest.mark.parametrize("folder", ["game", "store"])
def test_two_dots_lead_out_of_a_linked_folder_either_way(tmp_path, folder):
    write(tmp_path, SHEET.format(""), f"{folder}/t.tsx")
    write(tmp_path, tmx((2, 1), WALLS, tileset=using("../t.tsx")), "store/levels/map.tmx")
    (tmp_path / "game").mkdir(exist_ok=True)
    (tmp_path / "game/maps").symlink_to(tmp_path / "store/levels")
    level = gp.load_map(tmp_path / "game/maps/map.tmx")
    assert level.files[1].samefile(tmp_path / folder / "t.tsx")


@needs_tiled
def test_properties_on_a_tiles_group_of_shapes_are_the_tiles(tmp_path):
    old = f'<tile id="0"><objectgroup>{properties(solid="true")}</objectgroup></tile>'
    path = write(tmp_path, tmx((2, 1), layer("Ground", "#2"), tiles=old))
    run_tiled("tiled", "--export-map", "tmx", path, tmp_path / "new.tmx", home=tmp_path)
    assert picture(gp.load_map(path)) == picture(gp.load_map(tmp_path / "new.tmx")) == "#."
