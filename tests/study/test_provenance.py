"""An edit reaches every result that it can change, however the code is imported or nested."""

from pathlib import Path

import pytest

from ocgp.compiling.jit import digest
from ocgp.study.jobs.provenance import PACKAGE, imported_files, made_with, own_modules
from tests.conftest import ROOT

FILES = {
    "__init__.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import ocgp.unused",
    "unused.py": "",
    "gp/__init__.py": "from .estimator import OneClassGP",
    "gp/estimator.py": "def fit():\n    from ..engine.deep import kernel",
    "engine/__init__.py": "",
    "engine/deep/__init__.py": "",
    "engine/deep/kernel.py": "",
}


@pytest.mark.parametrize(
    "line",
    [
        "from ocgp import OneClassGP",
        "import ocgp.gp",
        "import ocgp; ocgp.OneClassGP().fit",
        "from ocgp import gp",
        "from ocgp.gp import OneClassGP",
    ],
)
def test_every_form_of_import_is_followed(tmp_path, line):
    root = tmp_path / "ocgp"
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (tmp_path / "script.py").write_text(line)
    found = imported_files(tmp_path / "script.py", root)
    assert {Path(path).relative_to(root).as_posix() for path in found} == set(FILES) - {"unused.py"}


def test_the_compile_cache_sees_subfolders(tmp_path):
    (tmp_path / "deep").mkdir()
    digests = set()
    for text in ("a = 1", "a = 2"):
        (tmp_path / "deep/kernel.py").write_text(text)
        digests.add(digest.__wrapped__(tmp_path))
    assert len(digests) == 2


def test_no_job_exports_a_model():
    """So the export's templates are rightly in no rule's digest."""
    sources = [*(PACKAGE / "study").rglob("*.py"), *(ROOT / "workflow").rglob("*.py")]
    assert sources and [path for path in sources if ".to_python(" in path.read_text()] == []


def test_no_job_that_fits_a_gp_depends_on_the_reader():
    harmless = {"__init__", "cells", "dates", "encoding", "kinds", "numbers", "options", "schema"}
    harmless |= {"spelling", "text"}
    reader = {str(path) for path in (PACKAGE / "tables").glob("*.py") if path.stem not in harmless}
    for name in ("train_gp", "run_replica"):
        files = imported_files(ROOT / f"workflow/scripts/{name}.py")
        assert str(PACKAGE / "gp/estimator.py") in files and not reader & set(files), name


def test_a_script_takes_its_settings_from_params():
    """Snakemake does not see what a script reads from the whole config."""
    scripts = list((ROOT / "workflow/scripts").glob("*.py"))
    assert scripts and [path for path in scripts if "snakemake.config" in path.read_text()] == []


def test_a_users_module_is_followed_to_its_own_imports_but_not_into_installed_ones(
    tmp_path, monkeypatch
):
    (tmp_path / "my_detector.py").write_text("import os, sklearn.svm\nfrom my_scores import a")
    (tmp_path / "my_scores.py").write_text("a = 1")
    monkeypatch.syspath_prepend(tmp_path)
    files = own_modules(["my_detector.Mine", "sklearn.svm.OneClassSVM", "absent.Thing"])
    assert files == [tmp_path / "my_detector.py", tmp_path / "my_scores.py"]
    before = made_with.__wrapped__(*files)
    (tmp_path / "my_scores.py").write_text("a = 2")
    assert made_with.__wrapped__(*files) != before
