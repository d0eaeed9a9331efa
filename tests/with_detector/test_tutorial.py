import re

from ocgp.study.jobs.pages import execute
from tests.conftest import ROOT


def test_the_tutorial_runs(tmp_path):
    notebook = execute(str(ROOT / "docs/tutorial.ipynb"), tmp_path)
    assert re.search(r"FormulaDetector: AUROC (0\.9|1\.0)", str(notebook.cells[3].outputs))
