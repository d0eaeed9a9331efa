"""The vector loops equal their plain functions at every register width, on any processor."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from llvmlite import binding
from numba.core.registry import cpu_target

from ocgp.compiling.jit import OPTIONS
from ocgp.engine import lanes, vectors
from ocgp.engine.lanes import register_width
from ocgp.engine.vectors import LANES, RUN, SPARE

NUMBERS = np.float32([*range(-40, 40), -0.0, 0.1, 1e-40, 3e38, -3e38])
ANYTHING = np.float32([*NUMBERS, *[np.nan, np.inf, -np.inf, 0] * 4])
sizes = st.integers(0, RUN + 20) | st.sampled_from([RUN - 1, RUN, RUN + 1])
rngs = st.integers(0, 9999).map(np.random.default_rng)


def scans(values, low, high, kept, under):
    return (
        vectors.count_within(values, low, high),
        vectors.gather(values, low, high, kept),
        vectors.gather_under(values, low, high, under),
    )


def orders(targets, ordered, values):
    vectors.sort_run(targets, ordered)
    return vectors.occupied_gaps(ordered[: len(targets)], values), vectors.sum_pairs(values, 0.5)


def calculates(op, left, right, quotient, out):
    vectors.calculate(op, left, right, quotient, out)


@pytest.fixture(scope="module", params=[lanes.PORTABLE, lanes.AVX2, lanes.AVX512])
def compiled(request):
    """Each function, and a compiled one. Past this processor's width, its permute is imitated."""
    own = register_width(*cpu_target.target_context.codegen().magic_tuple())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lanes, "register_width", lambda *_: request.param)
        patch.setattr(lanes, "PERMUTES", lanes.PERMUTES if request.param <= own else {})
        yield {
            plain: (plain, numba.njit(**OPTIONS)(plain)) for plain in (scans, orders, calculates)
        }


@given(rngs, sizes)
def test_counting_and_gathering(compiled, rng, n):
    values, (low, high) = rng.choice(ANYTHING, n + SPARE)[:n], np.sort(rng.choice(ANYTHING, 2))
    inside = [value for value in values if low <= value <= high]
    below = [value for value in inside if value < high]
    for scan in compiled[scans]:
        kept, under = np.zeros((2, n + SPARE), np.float32)
        assert scan(values, low, high, kept, under) == (len(inside), len(inside), len(below))
        assert (list(kept[: len(inside)]), list(under[: len(below)])) == (inside, below)


@given(rngs, sizes.filter(bool), sizes)
def test_sorting_placing_and_summing(compiled, rng, n, n_values):
    targets = rng.choice(NUMBERS, n + SPARE)[:n]
    values = np.float32(rng.choice(NUMBERS[:-2], n_values) + rng.choice([0, 0.3]))
    run = sorted(targets[:RUN])
    places = {sum(target <= value for target in run) for value in values}
    found = []
    for order in compiled[orders]:
        ordered = np.zeros(n + SPARE, np.float32)
        (gaps, tied), sums = order(targets, ordered, values)
        assert list(ordered[: len(run)]) == run
        assert {i + 1 for i in range(RUN) if gaps >> i & 1} == places - {0}
        assert tied == bool({*run} & {*values})
        found.append(sums)
    assert found[0] == found[1]  # to the last bit


@given(rngs, st.integers(0, 3), st.sampled_from([np.nan, 0, 1]))
def test_arithmetic(compiled, rng, op, quotient):
    left, right = rng.choice(ANYTHING, (2, 2 * LANES))
    outs = left.copy(), left.copy()
    for calculate, out in zip(compiled[calculates], outs, strict=True):
        calculate(op, out, right, np.float32(quotient), out)
    np.testing.assert_array_equal(*outs)


@pytest.mark.skipif(not binding.get_process_triple().startswith("x86_64"), reason="x86 only")
@pytest.mark.parametrize(
    ("cpu", "features", "width"),
    [
        ("x86-64", "", lanes.PORTABLE),
        ("sandybridge", "", lanes.PORTABLE),
        ("haswell", "", lanes.AVX2),
        ("znver4", "-avx512f", lanes.AVX2),
        ("znver4", "", lanes.AVX512),
        ("skylake-avx512", "", lanes.AVX512),
    ],
)
def test_the_width_follows_the_processor(cpu, features, width):
    assert register_width(binding.get_process_triple(), cpu, features) == width
