"""Worked examples for the kernels, and properties against the twin."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ocgp.engine import vote
from ocgp.engine.axis import new_axis
from ocgp.engine.interpreter import padded
from ocgp.engine.membership import WIDTHS
from ocgp.engine.pareto import crowding, find_alike, pareto_rank
from ocgp.engine.program import (
    ADD,
    DIVIDE,
    MULTIPLY,
    SUBTRACT,
    decode,
    encode,
    find_effective,
    new_programs,
)
from ocgp.engine.sampling import History, new_wheels, select
from ocgp.engine.settings import Reading, Settings
from ocgp.engine.variation import PLATEAU, crossover, update_page_size
from ocgp.engine.vectors import RUN
from ocgp.gp.export import gp_source
from ocgp.gp.printing import Program, render
from tests.engine import twin

R = 32  # registers; sources from R up are inputs
instructions = st.tuples(st.integers(0, 3), st.integers(0, 2), st.sampled_from([0, 1, 2, R, R + 1]))
codes = st.lists(instructions, max_size=40)
special = st.sampled_from([0.0, -0.0, 1e-320, 1e-40, 1e30, -1.0])
tables = arrays(np.float64, (9, 2), elements=special | st.floats(-5, 5))


def effective(code):
    programs = new_programs(1, len(code), R)
    programs.code[0], programs.length[0] = [encode(*i) for i in code], len(code)
    find_effective(programs, 0, Settings(n_registers=R), 2)
    return programs.effective[0, : programs.effective_length[0]].tolist()


def region(targets, outliers, keep_tied=False):
    axis = new_axis(len(targets), len(outliers))
    found = vote.find_region(axis, np.float32(targets), np.float32(outliers), keep_tied)
    return axis.targets[found.start : found.stop].tolist(), found.csd


def test_a_worked_program():
    code = [(ADD, 0, R), (ADD, 1, R + 1), (SUBTRACT, 1, R), (ADD, 2, R), (DIVIDE, 0, 1)]
    kept = effective(code)
    assert render(kept, R, ["a", "b"], source=False) == ["t1 = b - a", "a / (t1 + (t1 == 0))"]
    assert len(kept) == 4
    # In the second row the divisor is zero, and the register stays as it is.
    assert vote.outputs([kept], R, np.array([[6.0, 8.0], [5.0, 5.0]])).tolist() == [[3, 5]]


@given(codes, tables)
def test_the_interpreter_on_effective_code_equals_the_twin_on_all_code(code, X):
    kept = effective(code)
    assert tuple(map(decode, kept)) == twin.effective(code, R)
    np.testing.assert_array_equal(
        vote.outputs([kept], R, X)[0], twin.run(code, X.astype(np.float32), R)
    )


@given(codes, tables, st.integers(0, 8))
def test_the_export_of_any_program_votes_like_the_engine(code, X, row):
    kept, fence = effective(code), np.array([[-1e31, 1e31]] * 2, np.float32)
    # A band of one value is met only by the very same bits.
    value = float(np.nan_to_num(vote.outputs([kept], R, X)[0, row]))
    program, namespace = Program("", 0, 0, value, value, 0, 0, tuple(kept)), {}
    exec(gp_source([program], R, fence, 0.5, ["a", "b"], by_name=False), namespace)
    votes = vote.count_votes([kept], R, np.array([value, value]), fence, X)
    np.testing.assert_array_equal(namespace["score_samples"](X), votes)


def test_a_register_squared_twelve_times_gets_no_vote_and_prints_briefly():
    code = effective([(ADD, 0, R)] + [(MULTIPLY, 0, 0)] * 12)
    everything = np.array([[-3e38, 3e38]])
    assert vote.count_votes(
        [code], R, everything, everything, np.array([[1.0], [2.0]])
    ).tolist() == [
        1,
        0,
    ]
    assert len(render(code, R, ["a"], source=False)) == 12


def test_a_program_has_a_vote_for_each_of_its_bands():
    codes = [effective([(ADD, 0, R)]), effective([(SUBTRACT, 0, R)])]
    bands = [[(1, 2), (2, 3)], [(-2, -2), (-9, 0)]]
    rows = np.array([[1.0], [2.0], [4.0], [10.0]])
    assert vote.count_votes(codes, R, bands, (), rows).tolist() == [2, 4, 1, 0]


def test_figure_3_takes_the_region_whose_worse_side_is_best():
    # {1, 2} has CSDs 3 and 1.8; {10, 12} has 8.6 and 9.
    assert region([1, 2, 10, 12], [0, 2.4, 20]) == ([10, 12], pytest.approx(8.6))


def test_figure_3_skips_regions_of_at_most_5_percent():
    assert len(region([*range(38), 100, 100.01], [50, 51])[0]) == 38
    assert len(region([*range(37), 100, 100.01, 100.02], [50, 51])[0]) == 3


def test_a_constant_program_has_no_region():
    assert region([3, 3, 3], [3, 3])[0] == []


outputs = st.sampled_from([np.nan, np.inf, -np.inf, -0.0]) | st.integers(-15, 15).map(float)


@given(
    st.lists(outputs, min_size=1, max_size=45),
    st.lists(outputs, min_size=1, max_size=12),
    st.booleans(),
)
def test_regions_equal_the_twins(targets, outliers, keep_tied):
    out = np.array(targets + outliers, np.float32)
    csd, rows, _ = twin.best_region(out, len(targets), keep_tied) or (-1, [], None)
    assert region(targets, outliers, keep_tied) == (out[rows].tolist(), csd)


@pytest.mark.parametrize("n_targets", [RUN - 1, RUN, RUN + 1, 2 * RUN - 1, 2 * RUN, 5 * RUN + 9])
def test_regions_among_more_targets_than_are_sorted_at_once(n_targets):
    for seed in range(10):
        out = np.random.default_rng(seed).integers(-400, 400, n_targets + 30).astype(np.float32)
        csd, rows, _ = twin.best_region(out, n_targets)
        assert region(out[:n_targets], out[n_targets:]) == (out[rows].tolist(), csd)


def test_the_knee_is_the_best_cutoff_of_equations_4_and_5():
    rng = np.random.default_rng(0)
    targets, outliers = rng.normal(1, 1, 80).astype("f4"), rng.uniform(-9, 9, 500).astype("f4")
    band = vote.refit_cutoff(targets, outliers, 1.0, 0.3, WIDTHS, Reading())
    hits, false = (
        (
            np.exp(-((out.astype(float) - 1) ** 2) / (2 * 0.3**2))
            > np.exp(-(WIDTHS[:, None] ** 2) / 2)
        ).sum(1)
        for out in (targets, outliers)
    )
    best = np.argmax(hits / 80 - false / 500)
    assert 0 < best < len(WIDTHS) - 1
    assert (band.hits, band.false_positives) == (hits[best], false[best])


def ranked(points):
    n = len(points)
    objectives, front = np.zeros((2, 5, padded(n + 1)), np.float32)
    objectives[:2, :n] = np.transpose(points)
    alike, rank, priority = np.zeros(n, int), np.zeros(n, np.int32), np.zeros(n, np.float32)
    find_alike(objectives, n, np.zeros(64, np.int32), alike)
    pareto_rank(objectives, alike, rank)
    crowding(objectives, alike, rank, front, priority, True)
    return rank.tolist(), priority.tolist()


def test_pareto_rank_counts_dominators_and_crowding_finds_the_loner():
    rank, priority = ranked([(0, 9), (1, 8), (9, 0), (2, 9), (9, 9)])
    assert rank == [0, 0, 0, 2, 4]
    assert priority == pytest.approx([-2 / 81, -2 / 81, -128 / 81, np.inf, np.inf])


def test_equal_programs_each_dominate_and_are_each_others_neighbours():
    assert ranked([(0, 9), (9, 0), (0, 9), (1, 9)]) == ([0, 0, 0, 2], [0, -2, 0, np.inf])


def test_subset_selection_goes_70_percent_by_difficulty_and_30_by_age():
    rng, chosen, picks = np.random.default_rng(0), np.zeros(1, int), []
    for _ in range(2000):
        history = History(np.array([1.0, 0, 0]), np.array([0, 5.0, 0]))
        select(rng, history, new_wheels(3), chosen, Reading())
        picks.append(chosen[0])
        assert history.age.tolist() == ([0, 6, 1] if chosen[0] == 0 else [1, 0, 1])
    assert np.bincount(picks) / 2000 == pytest.approx([0.7, 0.3], abs=0.03)


def test_crossover_exchanges_one_aligned_page():
    a, b = np.arange(16), np.arange(100, 108)
    crossover(np.random.default_rng(0), a, b, 4)
    moved = np.flatnonzero(a >= 100)
    assert len(moved) == 4 and moved[0] % 4 == 0 and a[moved[0]] % 4 == 0
    assert b[b < 100].tolist() == moved.tolist()


def test_the_page_size_cycles_on_plateaus_only():
    plateau, sizes = np.array([(1, 0, 0, -1)], PLATEAU)[0], []
    for count in [5, 6, 6, 6, 6, 6, 7]:
        for _ in range(10):
            update_page_size(plateau, count, 8)
        sizes.append(plateau["page_size"])
    assert sizes == [1, 1, 2, 4, 8, 1, 1]
