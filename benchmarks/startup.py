"""From the first import to the end of a tiny fit, with an empty compile cache and a full one."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time

import numpy as np

from ocgp import OneClassGP, PooledGP

FIT = """
import time
start = time.process_time()
import numba, numpy, sklearn.base
print(time.process_time() - start)
import ocgp
ocgp.OneClassGP(1, max_fpr=1).fit(numpy.eye(8)).predict(numpy.eye(8))
print(time.process_time() - start)
"""


def first_fit(cache: str) -> list[float]:
    """Processor seconds until the libraries are imported, and until the fit ends."""
    env = {**os.environ, "NUMBA_CACHE_DIR": cache}
    return list(map(float, subprocess.check_output([sys.executable, "-c", FIT], env=env).split()))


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
    pool = ctrl_c_delay(PooledGP(n_runs=1), PooledGP(n_runs=10**6))
    print(f"Ctrl-C stops the GP in {gp:.2f} s, and the pool in {pool:.2f} s")
    with tempfile.TemporaryDirectory() as cache:
        cold = first_fit(cache)[1]
        libraries, warm = min((first_fit(cache) for _ in range(5)), key=lambda times: times[1])
    print(f"cold: {cold:.1f} s; warm: {warm:.2f} s, with {libraries:.2f} s for the libraries")
