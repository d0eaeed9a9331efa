"""Refuse a user's baseline before any job, since a job that fails takes its earlier results."""

from typing import Any

from ocgp.errors import InputError
from ocgp.study.rivals import baseline


def check_baseline(name: str, spec: dict[str, Any]) -> None:
    estimator = baseline(name, spec).make(0)
    # scikit-learn looks at the values of parameters only in `fit`, and has no public way to ask.
    if not hasattr(estimator, "_parameter_constraints"):
        return
    try:
        estimator._validate_params()
    except ValueError as error:
        raise InputError(f"Config, at fair.baselines.{name}.params: {error}") from None
