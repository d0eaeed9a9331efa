"""The tuned engine and its slow twin give the same archive for the same seed."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ocgp import sample_outliers
from ocgp.engine.course import COURSE
from ocgp.engine.evolve import evolve
from ocgp.engine.program import decode
from ocgp.engine.settings import RIVAL_SWITCHES, Reading, Settings
from ocgp.engine.vectors import RUN
from tests.engine import twin

ROOT = Path(__file__).parents[2]
SMALL = Settings(
    population_size=20,
    max_pages=3,
    archive_size=4,
    outlier_partition_size=120,
    max_subsets=2,
    n_tournaments=3,
)


def assert_same_archive(X, settings, n_blocks, outliers=None, seed=0):
    outliers = sample_outliers(X, 1000, seed) if outliers is None else outliers
    rngs = np.random.default_rng(seed), np.random.default_rng(seed)
    with np.errstate(all="ignore"):
        course = np.zeros(n_blocks, COURSE)
        fast = evolve(rngs[0], X, outliers, settings, n_blocks, course=course)
    slow, slow_course = twin.evolve(rngs[1], X, outliers, settings, n_blocks)
    assert len(fast) > 0
    assert [tuple(map(decode, code)) for code, *_ in fast] == [code for code, *_ in slow]
    np.testing.assert_allclose([fit for _, *fit in fast], [fit for _, *fit in slow], rtol=1e-12)
    np.testing.assert_allclose(
        course.tolist(),
        [[row.get(name, np.nan) for name in COURSE.names] for row in slow_course],
        atol=1e-12,
    )
    assert rngs[0].random() == rngs[1].random()
    return fast


def targets(name):
    return pd.read_csv(ROOT / f"data/{name}.csv").dropna().to_numpy()[::3, :-1]


@pytest.mark.parametrize("name", ["breast", "liver", "heart"])
def test_with_the_papers_settings(name):
    assert_same_archive(targets(name), Settings(), n_blocks=4)


def test_over_a_long_run():
    assert_same_archive(targets("liver"), SMALL, n_blocks=150, seed=1)


@pytest.mark.parametrize(
    ("name", "digest"), [("breast", "6d3cf40c"), ("liver", "adc50814"), ("heart", "fffeb21a")]
)
def test_a_whole_run_finds_the_programs_that_were_published(name, digest):
    """Too long for the twin. The outliers need no function that processors round differently."""
    X, rng = targets(name), np.random.default_rng(0)
    outliers = X.min(axis=0) + np.ptp(X, axis=0) * (3 * rng.random((10_000, X.shape[1])) - 1)
    codes = [program.code for program in evolve(rng, X, outliers, Settings(), 2000)]
    assert hashlib.sha256(repr(codes).encode()).hexdigest()[:8] == digest


def whole_numbers():
    """Targets and outliers that bring ties, divisions by zero and Gaussians without spread."""
    X = targets("breast")[:90] - 1
    return X, sample_outliers(X, 600, 0, margin=0.7).round()


@pytest.mark.parametrize("switch", Reading._fields)
def test_each_switch_changes_the_engine_as_it_does_the_twin(switch):
    (X, outliers), settings = whole_numbers(), SMALL._replace(archive_size=2, max_pages=6)
    switched = settings._replace(reading=Reading(**{switch: True}))
    archive = assert_same_archive(X, switched, 12, outliers)
    unchanged = archive == evolve(np.random.default_rng(0), X, outliers, settings, 12)
    after_evolution = ("written_duplicates", "band_duplicates", "flat_is_removed", "refit_gaussian")
    assert unchanged == (switch in after_evolution)


@pytest.mark.parametrize("seed", range(6))
def test_switches_together(seed):
    rng = np.random.default_rng(seed)
    on = {name: rng.random() < 0.5 for name in Reading._fields if name != "global_threshold"}
    on |= {rng.choice(pair): False for pair in RIVAL_SWITCHES}
    X, outliers = whole_numbers()
    assert_same_archive(X, SMALL._replace(reading=Reading(**on)), 12, outliers, seed)


def test_with_ties_zeros_and_overflow():
    rng = np.random.default_rng(0)
    X, outliers = (
        rng.integers(-2, high, (n, 4)) * [1, 1, 1e19, 1e-30] for high, n in [(3, 60), (6, 90)]
    )
    assert_same_archive(X, SMALL._replace(n_registers=3), n_blocks=40, outliers=outliers)


def test_with_more_targets_than_are_sorted_at_once():
    X = np.random.default_rng(0).normal(size=(5 * RUN + 9, 3)).round(2)
    assert_same_archive(X, SMALL._replace(n_archives=1), n_blocks=5)


def test_with_the_compiler_off():
    """As plain Python, the kernels also have their indices checked."""
    script = (
        "from tests.engine.test_twin import *\n"
        "assert_same_archive(targets('heart'), SMALL, n_blocks=4)"
    )
    env = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=env, check=True)
