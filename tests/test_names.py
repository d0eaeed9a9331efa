"""The names in the manual exist, and so do those in the manual of each release."""

import re
from pkgutil import resolve_name

import pytest

from tests.conftest import ROOT

SHARED = "fit fit_predict predict score_samples decision_function"
TAKEN_HOME = f"{SHARED} explain save to_python"
# Never shorten this: forward a module in `ocgp/moved.py`, or leave an alias behind.
RELEASED = {
    "ocgp": "load sample_outliers",
    "ocgp.FormulaDetector": f"{TAKEN_HOME} p_values",
    "ocgp.OneClassGP": f"{TAKEN_HOME} votes post_process",
    "ocgp.WeightedOneClassSVM": SHARED,
    "ocgp.cli": "main",
    "ocgp.engine.archive": "assess_on_block enter_distinct partition_errors update_archive",
    "ocgp.engine.axis": "lay_out",
    "ocgp.engine.evolve": "run_block",
    "ocgp.engine.interpreter": "run",
    "ocgp.engine.jit": "",
    "ocgp.engine.membership": "knee",
    "ocgp.engine.memo": "",
    "ocgp.engine.objectives": "overlap",
    "ocgp.engine.pareto": "crowding pareto_rank",
    "ocgp.engine.program": "",
    "ocgp.engine.regions": "best_region csd",
    "ocgp.engine.sampling": "select",
    "ocgp.engine.state": "partition",
    "ocgp.engine.term_search": "",
    "ocgp.engine.tournament": "assess draw_entrants tournament",
    "ocgp.engine.variation": "breed randomise update_page_size",
    "ocgp.formulas.calibration": "",
    "ocgp.formulas.density": "",
    "ocgp.formulas.formula": "",
    "ocgp.formulas.scaling": "",
    "ocgp.formulas.search": "",
    "ocgp.gp.OneClassGP": "post_process",
    "ocgp.outliers": "sample_outliers",
    "ocgp.study.encoding.Encoding": "learn apply save load",
    "ocgp.study.planted": "planted_problem",
    "ocgp.study.sweeps": "sweep",
    "ocgp.study.verdicts": "",
}
PAGES = [ROOT / "README.md", *ROOT.glob("[cd]*/**/*.md"), *ROOT.glob("docs/*.ipynb")]


@pytest.mark.parametrize("owner", RELEASED)
def test_a_released_name_still_imports(owner):
    found = resolve_name(owner)
    assert [name for name in RELEASED[owner].split() if not callable(getattr(found, name))] == []


def test_every_name_in_the_manual_imports():
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    names = set(re.findall(r"(?<![\w/.-])ocgp(?:\.\w+)+", text))
    for module, listed in re.findall(r"from (ocgp[\w.]*) import ([\w, ]+)", text):
        names |= {f"{module}.{name.split()[0]}" for name in listed.split(",")}
    # The method's page leaves `ocgp.engine` out of its names.
    modules = "|".join(path.stem for path in (ROOT / "src/ocgp/engine").glob("*.py"))
    method = (ROOT / "docs/method.md").read_text("utf-8")
    names |= {f"ocgp.engine.{name}" for name in re.findall(rf"`((?:{modules})\.\w+)`", method)}
    assert {"ocgp.load", "ocgp.FormulaDetector", "ocgp.engine.membership.knee"} <= names
    for name in sorted(names):
        resolve_name(name)
