"""Building .venv, the locks, and the environment of `--sdm conda`. Nothing is downloaded."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.conftest import ROOT

THIS = f"{sys.version_info.major}.{sys.version_info.minor}"


def make(folder, *args, **env):
    """Make .venv alone, with nothing in it. Returns the status, and what was printed."""
    command = ["make", ".venv/pyvenv.cfg", f"OLDEST={THIS}", f"NEWEST={THIS}", *args]
    # Not the whole environment: the `make` that runs the tests would hand on its PYTHON.
    env["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "my clone"
    shutil.copytree(ROOT / "workflow/envs", folder / "workflow/envs")
    shutil.copy(ROOT / "Makefile", folder)
    return folder


@pytest.fixture
def no_ensurepip(tmp_path):
    """The environment of a Python as Debian ships it, without python3-venv."""
    (tmp_path / "ensurepip.py").write_text("raise ImportError")
    return {"PYTHONPATH": str(tmp_path)}


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["OLDEST=3.8", "NEWEST=3.9"], f"needs Python 3.8 to 3.9, and python3 is Python {THIS}"),
        (["OLDEST=3.100", "NEWEST=3.101"], "make TARGET PYTHON=python3.101"),
        (["PYTHON=absent"], "absent cannot be run"),
        ([], "apt install python3-venv"),
    ],
    ids=["too new", "too old", "absent", "no ensurepip"],
)
def test_an_unfit_python_is_refused_before_anything_is_built(clone, no_ensurepip, args, message):
    status, printed = make(clone, *args, **no_ensurepip)
    assert status != 0 and message in printed
    assert not (clone / ".venv").exists()


def test_only_a_sound_venv_is_kept(clone, no_ensurepip, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", clone / ".venv"], check=True)
    status, printed = make(clone)
    assert status == 0 and "Replacing .venv" in printed
    assert (clone / ".venv/bin/pip").exists()

    # Without ensurepip, each wish to build again ends at once in a refusal.
    def is_kept(folder, *args):
        status, printed = make(folder, *args, **no_ensurepip)
        assert status == 0 or "ensurepip" in printed
        return status == 0

    assert is_kept(clone)
    assert is_kept(clone, f"PYTHON={sys.executable}")

    other = tmp_path / "other python"
    other.write_text(f'#!/bin/sh\necho another\nexec "{sys.executable}" "$@"\n')
    other.chmod(0o755)
    assert not is_kept(clone, f"PYTHON={other}")

    moved = clone.rename(tmp_path / "moved")
    assert not is_kept(moved)
    moved.rename(clone)

    (clone / ".venv/bin/python").unlink()
    assert not is_kept(clone)


@pytest.mark.parametrize("lock", ["requirements.lock", "extras.lock"])
def test_a_lock_holds_one_version_of_each_package_and_no_address(lock):
    lines = (ROOT / lock).read_text().splitlines()
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/]+)?", line) for line in lines)
    names = [line.partition("==")[0] for line in lines]
    assert "numpy" in names and len(set(names)) == len(names)


def test_the_conda_environment_changes_with_the_lock(clone, monkeypatch):
    monkeypatch.chdir(clone)

    def packages(lock):
        (clone / "requirements.lock").write_text(lock)
        made = runpy.run_path("workflow/envs/ocgp.smk", {"ROOT": clone})
        return yaml.safe_load(Path(made["ENVIRONMENT"]).read_text())["dependencies"][-1]["pip"]

    assert packages("numpy==2.4.5\n") == ["numpy==2.4.5", f"--editable {clone.as_uri()}"]
    assert packages("numpy==2.4.6\n")[0] == "numpy==2.4.6"
