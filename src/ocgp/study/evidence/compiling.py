"""Apart from the detector's other jobs, so that the benchmarks do not depend on the reader."""

import numpy as np

from wrongcells.detector import FormulaDetector


def compile_detector() -> None:
    """Fill numba's disk cache, so that the jobs that follow only load it."""
    FormulaDetector(0.5, 0, n_rounds=1).fit(np.eye(8))
