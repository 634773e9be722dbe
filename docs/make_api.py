"""Write docs/api.md from the docstrings: python -m docs.make_api"""

import inspect
import os
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

PAGE = Path(__file__).with_name("api.md")
MODULES = ["gamepath", "gamepath.arcade"]
# The package hands these out; users do not make them.
NOT_CONSTRUCTED = ["Agent", "DistanceField", "Gap", "GridLink", "Link", "LoadedLevel", "MapObject"]
NOT_CONSTRUCTED += ["MovementRange", "Order", "Path", "Query", "Route", "State", "Stats"]


def render() -> str:
    os.environ.setdefault("ARCADE_HEADLESS", "True")
    parts = ["# API reference", "Made from the docstrings by `python -m docs.make_api`."]
    for module in map(import_module, MODULES):
        things = {name: getattr(module, name) for name in module.__all__}
        errors = {name: thing for name, thing in things.items() if _is_error(thing)}
        names = [name for name in things if name not in errors]
        parts += [f"## {module.__name__}", " · ".join(f"[{n}](#{n.lower()})" for n in names)]
        for name in names:
            parts += _describe(name, things[name])
        if errors:
            rows = [_error_row(name, error) for name, error in errors.items()]
            parts += ["### Errors", "\n".join(["| Error | Is a | When |", "|---|---|---|", *rows])]
    return "\n\n".join(parts) + "\n"


def _is_error(thing: Any) -> bool:
    return inspect.isclass(thing) and issubclass(thing, Exception)


def _error_row(name: str, error: type) -> str:
    bases = ", ".join(f"`{base.__name__}`" for base in error.__bases__)
    return f"| `{name}` | {bases} | {' '.join(_prose(error).split())} |"


def _describe(name: str, thing: Any) -> Iterator[str]:
    yield f"### {name}"
    if name not in NOT_CONSTRUCTED:
        yield f"`{name}{_parameters(thing)}`"
    yield _prose(thing)
    for member_name, member in vars(thing).items() if inspect.isclass(thing) else ():
        if member_name.startswith("_") or _is_internal(getattr(thing, member_name, member)):
            continue
        if isinstance(member, property | cached_property):
            yield f"**`.{member_name}`**: {_prose(member)}"
        elif inspect.isfunction(member) or isinstance(member, classmethod):
            method = getattr(thing, member_name)
            yield f"**`.{member_name}{_parameters(method)}`**: {_prose(method)}"


def _is_internal(member: Any) -> bool:
    """Whether it is there for the package's other layers, and not for games."""
    return (inspect.getdoc(member) or "").startswith("Internal:")


def _parameters(function: Any) -> str:
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(parameters)))


def _prose(thing: Any) -> str:
    """A docstring as Markdown, less its examples."""
    text = inspect.getdoc(thing)
    assert text, f"{thing} has no docstring"
    paragraphs = [part for part in text.split("\n\n") if not part.lstrip().startswith(">>>")]
    return "\n\n".join(map(_list_of_section, paragraphs))


def _list_of_section(paragraph: str) -> str:
    title, _, body = paragraph.partition("\n")
    if title not in ("Args:", "Attributes:", "Raises:"):
        return paragraph
    items = re.sub(r"^([\w, *]+):", r"- `\1`:", textwrap.dedent(body), flags=re.MULTILINE)
    return f"{title.replace('Args', 'Arguments')}\n\n{items.replace('    ', '  ')}"


if __name__ == "__main__":
    PAGE.write_text(render(), "utf-8")
