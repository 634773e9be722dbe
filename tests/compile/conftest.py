"""A stand-in for gamepath: its real compiling machinery, round a few kernels of a test's own."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import gamepath


class Package:
    def __init__(self, folder):
        self.folder = folder
        real = Path(gamepath.__file__).parent
        shutil.copytree(
            real / "_compile", folder / "_compile", ignore=shutil.ignore_patterns("__pycache__")
        )
        for name in ("errors.py", "precompile.py"):
            shutil.copy(real / name, folder)
        (folder / "__init__.py").touch()

    def write(self, module, source):
        header = "from gamepath._compile import *\n"
        (self.folder / f"{module}.py").write_text(header + textwrap.dedent(source))

    def run(self, program, *options, **settings):
        """All that a new process prints."""
        inherited = {name: text for name, text in os.environ.items() if "NUMBA" not in name}
        done = subprocess.run(
            [sys.executable, "-B", *options, "-c", textwrap.dedent(program)],
            cwd=self.folder.parent,
            env=inherited | {"PYTHONDONTWRITEBYTECODE": "1"} | settings,
            capture_output=True,
            text=True,
            timeout=300,
        )
        return done.stdout.strip() + done.stderr


@pytest.fixture
def package(tmp_path):
    return Package(tmp_path / "game" / "gamepath")
