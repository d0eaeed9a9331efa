"""One-class genetic programming (Curry and Heywood, 2007), its baselines, and a successor."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ocgp.moved import Forwarder

if TYPE_CHECKING:
    from ocgp.formulas.detector import FormulaDetector
    from ocgp.gp import OneClassGP
    from ocgp.outliers import sample_outliers
    from ocgp.storage import load
    from ocgp.svm import WeightedOneClassSVM
    from ocgp.tables.reader import read_table

__version__ = "0.2.0"
__all__ = [
    "FormulaDetector",
    "OneClassGP",
    "WeightedOneClassSVM",
    "load",
    "read_table",
    "sample_outliers",
]

HOMES = {
    "FormulaDetector": "formulas.detector",
    "OneClassGP": "gp",
    "WeightedOneClassSVM": "svm",
    "load": "storage",
    "read_table": "tables.reader",
    "sample_outliers": "outliers",
}

sys.meta_path.append(Forwarder())  # type: ignore[arg-type]


def __getattr__(name: str) -> Any:
    # Imported on first use: most workflow jobs need neither numba nor scikit-learn.
    if name not in HOMES:
        raise AttributeError(f"module 'ocgp' has no attribute {name!r}")
    return getattr(import_module(f"ocgp.{HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
