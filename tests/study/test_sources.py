"""Which source files a job depends on."""

import pytest

from ocgp.study.jobs.sources import files_of_estimator, places_of, sources
from tests.conftest import ROOT

SCRIPTS = ROOT / "workflow/scripts"
PLACES = places_of(["ocgp", "wrongcells"], [SCRIPTS, ROOT / "notebooks"])
FITTING = ["fetch", "split", "sample_outliers", "compile_engine", "train_gp", "sweep_votes"]
FITTING += ["fit_svms", "run_experiment", "compare_looks", "compare_fairly", "compare_weightings"]
FITTING += ["vary_bands", "vary_widths", "run_replica", "try_changes"]


def files_of(script):
    return {p.relative_to(ROOT).as_posix() for p in sources([SCRIPTS / f"{script}.py"], PLACES)}


def test_imports_are_followed_wherever_they_run(tmp_path):
    texts = {
        "job.py": "import os\nfrom kit.a import f\ndef later():\n    from kit import b\n",
        "kit/__init__.py": "",
        "kit/a.py": "import kit.c\nif TYPE_CHECKING:\n    import kit.unused\n",
        "kit/b.py": "",
        "kit/c.py": "from kit.a import f",
        "kit/unused.py": "",
    }
    (tmp_path / "kit").mkdir()
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    found = sources([tmp_path / "job.py"], places_of([], [tmp_path]))
    assert sorted(path.name for path in found) == ["a.py", "b.py", "c.py", "job.py"]


@pytest.mark.parametrize("script", FITTING)
def test_no_fit_depends_on_the_detector_a_label_or_a_notebook(script):
    files = files_of(script)
    assert "src/ocgp/study/jobs/job.py" in files and "src/ocgp/study/names.py" not in files
    assert [file for file in files if file.startswith(("detector/", "notebooks/"))] == []


def test_each_job_depends_on_what_it_runs():
    engine = {
        f"src/ocgp/engine/{path.name}" for path in (ROOT / "src/ocgp/engine").glob("[a-z]*.py")
    }
    assert engine <= files_of("train_gp") and not engine & files_of("fit_svms")
    assert "src/ocgp/pool/estimator.py" in files_of("compare_fairly") - files_of("train_gp")
    assert "detector/src/wrongcells/tables/workbook.py" in files_of("read_table")
    assert ROOT / "notebooks/helpers/style.py" in sources([ROOT / "notebooks/report.ipynb"], PLACES)


def test_a_baseline_depends_on_its_own_code(tmp_path, monkeypatch):
    (tmp_path / "my_detector.py").write_text("from my_scores import a")
    (tmp_path / "my_scores.py").write_text("a = 1")
    monkeypatch.syspath_prepend(tmp_path)
    assert tmp_path / "my_scores.py" in files_of_estimator("my_detector.Mine", PLACES)
    assert files_of_estimator("sklearn.svm.OneClassSVM", PLACES) == []
    detector = files_of_estimator("ocgp.FormulaDetector", PLACES)
    assert ROOT / "detector/src/wrongcells/score/learning/search.py" in detector
