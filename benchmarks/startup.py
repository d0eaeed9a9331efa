"""From a fresh process to the end of a tiny fit, with an empty compile cache and a full one."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial

import numpy as np

from benchmarks.common import seconds
from ocgp import FormulaDetector, OneClassGP

FIT = "import numpy, ocgp; ocgp.OneClassGP(1, max_fpr=1).fit(numpy.eye(8)).predict(numpy.eye(8))"


def ctrl_c_delay(small: object, endless: object) -> float:
    X = np.random.default_rng(0).normal(size=(500, 9))
    small.fit(X)
    threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
    start = time.perf_counter()
    with contextlib.suppress(KeyboardInterrupt):
        endless.fit(X)
    return time.perf_counter() - start - 1


def main() -> None:
    gp = ctrl_c_delay(OneClassGP(9), OneClassGP(10**9))
    detector = ctrl_c_delay(FormulaDetector(n_rounds=1), FormulaDetector(n_rounds=10**9))
    print(f"Ctrl-C stops the GP in {gp:.2f} s, and the detector in {detector:.2f} s")
    with tempfile.TemporaryDirectory() as cache:
        python = partial(subprocess.run, env={**os.environ, "NUMBA_CACHE_DIR": cache}, check=True)
        cold, warm = (seconds(python, [sys.executable, "-c", FIT], repeats=n) for n in (1, 5))
        libraries = seconds(python, [sys.executable, "-c", "import numba, sklearn.base"], repeats=5)
    print(f"cold: {cold:.1f} s; warm: {warm:.2f} s, with {libraries:.2f} s for the libraries")
