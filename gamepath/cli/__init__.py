"""The `gamepath` command.

Each subcommand is a module with `add_arguments(parser)` and `run(arguments)`, which returns 0,
or 1 for "no path" or "problems found". Bad input exits with 2.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from types import ModuleType

from gamepath.cli import check, path, watch
from gamepath.cli.maps import in_command_terms
from gamepath.errors import GamepathError
from gamepath.formats import printable

_COMMANDS: dict[str, ModuleType] = {
    "check": check,
    "path": path,
    "watch": watch,
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A map's names may be in any script.
    arguments = _parser().parse_args(argv)
    try:
        code: int = _COMMANDS[arguments.command].run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # As under `| head`. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (GamepathError, OSError) as error:
        lines = map(printable, in_command_terms(str(error)).split("\n"))
        print("gamepath: " + "\n".join(lines), file=sys.stderr)
        return 2
    except MemoryError:
        print("gamepath: there is not enough memory for a map this large", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return code


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gamepath",
        description="See a map as the enemies see it.",
        epilog="Exit codes: 0 for success, 1 for no path or problems found, 2 for bad input.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in _COMMANDS.items():
        summary = (module.__doc__ or "").partition("\n")[0]
        module.add_arguments(commands.add_parser(name, help=summary, description=summary))
    return parser
