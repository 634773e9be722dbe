"""The script that sets a checkout up."""

import ast
import subprocess
import sys

import run


def test_an_old_python_can_read_it_far_enough_to_be_told_so():
    ast.parse((run.ROOT / "run.py").read_text(), feature_version=(3, 9))


def test_a_venv_is_kept_only_if_this_python_made_it(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "PYTHON", tmp_path / run.PYTHON.relative_to(run.VENV))
    assert not run.was_venv_made_by_this_python()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    assert not run.was_venv_made_by_this_python()
    next(tmp_path.rglob("site-packages")).joinpath("pip.py").touch()
    assert run.was_venv_made_by_this_python()
    monkeypatch.setattr(sys, "version", "3.12.1")
    assert not run.was_venv_made_by_this_python()
