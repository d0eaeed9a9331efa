"""From a fresh process to the end of a tiny fit, with an empty compile cache and a full one."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.common import seconds

FIT = "import numpy, ocgp; ocgp.OneClassGP(1, max_fpr=1).fit(numpy.eye(8)).predict(numpy.eye(8))"


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        python = partial(subprocess.run, env={**os.environ, "NUMBA_CACHE_DIR": cache}, check=True)
        cold, warm = (seconds(python, [sys.executable, "-c", FIT], repeats=n) for n in (1, 5))
        libraries = seconds(python, [sys.executable, "-c", "import numba, sklearn.base"], repeats=5)
    print(
        f"cold: {cold:.1f} s; warm: {warm:.2f} s, of which numba and scikit-learn's import {libraries:.2f} s"
    )
