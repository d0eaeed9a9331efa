"""The detector across processes: a seed, and an interrupt."""

import signal
import subprocess
import sys
import time

from tests.conftest import python

START = """
import numpy as np, ocgp
X = np.random.default_rng(0).normal(size=(60, 3))
"""
SHOW = "print(ocgp.FormulaDetector(0.1, 3, n_rounds=1).fit(X).to_python())"
# A process that was started in the background ignores Ctrl-C.
ENDLESS = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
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
    command = [sys.executable, "-c", START + ENDLESS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        time.sleep(1)
        child.send_signal(signal.SIGINT)
        try:
            assert b"KeyboardInterrupt" in child.communicate(timeout=30)[1]
        finally:
            child.kill()
