"""One-class genetic programming (Curry and Heywood, 2007), its pool, and their baselines."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ocgp.gp import OneClassGP
    from ocgp.outliers import sample_outliers
    from ocgp.pool import PooledGP
    from ocgp.storage import load
    from ocgp.svm import WeightedOneClassSVM
    from wrongcells.detector import FormulaDetector
    from wrongcells.strict.rules_file import check_rules, write_rules
    from wrongcells.tables.reader import read_table

__version__ = "0.4.0"
__all__ = [
    "FormulaDetector",
    "OneClassGP",
    "PooledGP",
    "WeightedOneClassSVM",
    "check_rules",
    "load",
    "read_table",
    "sample_outliers",
    "write_rules",
]

HOMES = {
    "FormulaDetector": "wrongcells.detector",
    "OneClassGP": "ocgp.gp",
    "PooledGP": "ocgp.pool",
    "WeightedOneClassSVM": "ocgp.svm",
    "check_rules": "wrongcells.strict.rules_file",
    "load": "ocgp.storage",
    "read_table": "wrongcells.tables.reader",
    "sample_outliers": "ocgp.outliers",
    "write_rules": "wrongcells.strict.rules_file",
}


def __getattr__(name: str) -> Any:
    # Imported on first use: most workflow jobs need neither numba nor scikit-learn.
    if name not in HOMES:
        raise AttributeError(f"module 'ocgp' has no attribute {name!r}")
    return getattr(import_module(HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
