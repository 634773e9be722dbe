"""Every example in the manual runs, and every link in it leads somewhere."""

import doctest
import re
import shutil
from pathlib import Path

import arcade
import pytest

from benchmarks.__main__ import PROJECT, SUITES
from docs import make_api

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text("utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(text_of(page))], ids=lambda page: page.name
)
def test_the_examples_run_and_print_what_they_show(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "maps", tmp_path / "maps")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__", "__file__": str(tmp_path / "game.py")}
    if page.name == "README.md":
        enemy, player = (arcade.SpriteSolidColor(20, 20, x, 752) for x in (176, 240))
        names |= {"enemies": [enemy], "player": player, "delta_time": 1 / 60}
    for language, source in EXAMPLE.findall(text_of(page)):
        if language == "python":
            exec(compile(source, page.name, "exec"), names)
        else:
            session = doctest.DocTestParser().get_doctest(source, names, page.name, None, 0)
            assert doctest.DocTestRunner().run(session, clear_globs=False).failed == 0
            names = session.globs
    if "window" in names:
        names["window"].close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", text_of(page)):
        file, _, anchor = target.partition("#")
        linked = page.parent / file if file else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], target


def test_the_api_reference_is_that_of_the_docstrings():
    assert text_of(make_api.PAGE) == make_api.render(), "run: python -m docs.make_api"


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\((.*?)\)", text_of(ROOT / "README.md"), re.MULTILINE)
    assert {ROOT / name for name in listed} == set(PAGES) - {ROOT / "README.md"}


def test_the_architecture_page_names_only_files_that_exist():
    names = re.findall(r"[\w/]+\.py\b", text_of(ROOT / "docs/architecture.md"))
    files = [*ROOT.glob("*.py"), *ROOT.glob("gamepath/**/*.py")]
    assert [name for name in names if not any(file.match(name) for file in files)] == []


@pytest.mark.parametrize("suite", SUITES)
def test_each_benchmark_suite_has_a_place_for_its_table(suite):
    text = text_of(ROOT / "docs/performance.md")
    assert text.count(f"<!-- {suite} -->") == text.count(f"<!-- /{suite} -->") == 1


def test_the_changelog_opens_with_this_version():
    version = re.search(r"^## (.*)", text_of(ROOT / "CHANGELOG.md"), re.MULTILINE)[1]
    assert version == PROJECT["project"]["version"]
