"""The detector across processes: a seed, and an interrupt."""

from tests.conftest import interrupted, python

START = """
import numpy as np, ocgp
X = np.random.default_rng(0).normal(size=(60, 3))
"""
SHOW = "print(ocgp.FormulaDetector(0.1, 3, n_rounds=1).fit(X).to_python())"
ENDLESS = """
for n in (1, 10**9):
    ocgp.FormulaDetector(0.1, n_rounds=n).fit(X)
    print(flush=True)
"""


def test_the_same_seed_gives_the_same_model_in_any_process(capsys):
    exec(START + SHOW, {})
    another_first = "ocgp.FormulaDetector(0.1, n_rounds=1).fit(X)\n"
    there = python(START + another_first + SHOW, OMP_NUM_THREADS="2")
    assert "MODEL" in there and there == capsys.readouterr().out


def test_ctrl_c_stops_an_endless_fit():
    assert b"KeyboardInterrupt" in interrupted(START + ENDLESS)
