from functools import partial

from ocgp import FormulaDetector
from tests.conftest import X  # noqa: F401

small_detector = partial(FormulaDetector, n_rounds=2, random_state=0)
