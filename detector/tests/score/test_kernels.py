"""The detector's kernels, against slow twins and worked examples."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, xlogy

from detector.tests.score import twin
from wrongcells.saving import stand_ins
from wrongcells.score.kernels import splits
from wrongcells.score.kernels.arithmetic import dot, interp, least_squares
from wrongcells.score.kernels.distances import nearest, neighbours, sparseness
from wrongcells.score.kernels.term_search import search_terms
from wrongcells.score.kernels.terms import MAX_TOKENS, mutate_term, run_term
from wrongcells.score.scoring.formula import term_text, term_values
from wrongcells.score.scoring.scaling import Leaves
from wrongcells.score.scoring.tree import Split, Tree

FUNCTIONS = {
    name: getattr(np, name) for name in ("minimum", "maximum", "square", "sqrt", "log", "sin")
}


@given(st.integers(0, 2**32))
@np.errstate(all="ignore")
def test_a_mutated_term_means_the_same_to_the_kernel_to_numpy_and_as_text(seed):
    rng, tokens, size = np.random.default_rng(seed), np.zeros(MAX_TOKENS, int), 1
    cells = rng.normal(size=(2, 6)).round(1)
    given = Leaves(cells, cells, np.array([0.5, 0]), np.array([2.0, 0.1]))
    leaves, stack = np.array([given.of(token) for token in range(4)]), np.zeros((MAX_TOKENS, 6))
    for _ in range(15):
        size = mutate_term(rng, tokens, size, rng.integers(4), grow=rng.random() < 0.3)
        term = tokens[:size].tolist()
        run_term(term, leaves, stack)
        np.testing.assert_allclose(stack[0], term_values(term, given))
        text = term_text(term, "x[{}]".format)
        # NumPy's log and sin may differ in the last bit from one array's layout to another's.
        np.testing.assert_allclose(eval(text, {"x": leaves, **FUNCTIONS}), term_values(term, given))


@given(st.integers(0, 2**32), st.integers(9, 30))
def test_sums_and_weights_equal_numpys(seed, n):
    lines = np.random.default_rng(seed).normal(size=(4, n))
    assert dot(*lines[:2]) == pytest.approx(lines[0] @ lines[1])
    weights = np.linalg.lstsq(lines[1:].T, lines[0])[0]
    again = np.vstack([lines, 2 * lines[1]])
    assert least_squares(again @ again.T) == pytest.approx([*weights, 0])


@pytest.mark.parametrize("seed", range(4))
@np.errstate(all="ignore")
def test_the_search_finds_the_terms_that_its_slow_twin_finds(seed):
    rng = np.random.default_rng(seed)
    leaves = rng.uniform(0.5, 3, (6, 40))
    target = leaves[0] * leaves[2] + np.sqrt(leaves[4]) + rng.normal(0, 0.1, 40)
    found = search_terms(np.random.default_rng(seed), leaves, target, leaves[:0], [], 1, 0.05)
    slow = twin.search_terms(np.random.default_rng(seed), leaves, target, 0.05)
    # Rounding may choose between two terms that span the same, such as a * b and b * a.
    assert found and twin.loss(found, leaves, target, 0.05) == pytest.approx(
        twin.loss(slow, leaves, target, 0.05)
    )


@given(st.integers(0, 2**32), st.sampled_from([0, 2, 4]))
def test_the_best_split_is_that_of_its_slow_twin(seed, n_classes):
    rng = np.random.default_rng(seed)
    bins, is_category = rng.integers(0, 6, (3, 90), np.uint8), np.array([False, True, False])
    values = rng.normal(0, 0.5, 90) + rng.normal(size=6)[bins[seed % 3]]
    values = np.floor(values) % n_classes if n_classes else values
    rows, counts = rng.permutation(90)[:70], np.arange(91.0)
    target = splits.Target(values, n_classes, 0.01, xlogy(counts, counts))
    sides, scratch = np.zeros(splits.N_BINS, np.uint8), splits.new_scratch(n_classes)
    column, gain = splits.best_split(
        bins, is_category, np.arange(3), rows, target, 1.0, scratch, sides
    )
    offers = [twin.best_cut(bins[j, rows], is_category[j], values[rows], target) for j in range(3)]
    assert gain == pytest.approx(max(0, max(offers) - 1))
    if column >= 0:
        goes_left = sides[bins[column, rows]] == splits.LEFT
        price = twin.price(bins[column, rows], is_category[column], values[rows], target)
        assert twin.saving(goes_left, values[rows], target) - price - 1 == pytest.approx(gain)


def test_a_row_stays_at_a_split_that_never_saw_its_like():
    by_number, by_category = Split(0, 0, 2.5, [0, 1, 2]), Split(2, 1, np.nan, [2, 1, 0, 2])
    cells = np.array([[2.5, np.nan, np.inf, 3, 3, 3, 3, 3], [0, 0, 0, 0, 1, 2, np.nan, np.inf]])
    assert Tree([by_number, by_category]).nodes(cells).tolist() == [1, 0, 0, 3, 2, 4, 4, 2]


def test_distances_equal_the_obvious_formulas():
    rng = np.random.default_rng(0)
    Z, centres, counts = rng.normal(size=(50, 4)), rng.normal(size=(37, 4)), rng.uniform(1, 9, 37)
    mean_squares = cdist(Z, centres, "sqeuclidean") / 4
    np.testing.assert_array_equal(nearest(Z, centres), mean_squares.argmin(axis=1))
    expected = -logsumexp(-16 * np.log(0.1 + mean_squares), b=counts, axis=1) / 32
    assert sparseness(Z, centres, counts, 0.1, 4) == pytest.approx(expected)


@given(st.integers(0, 2**32))
def test_interp_equals_numpys_to_the_bit(seed):
    rng = np.random.default_rng(seed)
    knots, levels = np.sort(rng.normal(size=17).round(1)), np.linspace(0, 1, 17)
    x = np.array([*rng.normal(0, 2, 50), *knots, np.nan, np.inf, -np.inf])
    np.testing.assert_array_equal(interp(x, knots, levels), np.interp(x, knots, levels))


@given(st.integers(0, 2**32))
def test_rows_descend_a_tree_as_they_do_in_numpy(seed):
    rng = np.random.default_rng(seed)
    cells, found, open_nodes = (
        rng.choice([0, 1, np.nan, np.inf], (3, 80), p=[0.4, 0.4, 0.1, 0.1]),
        [],
        [0],
    )
    for k in range(8):
        node, sides = open_nodes.pop(rng.integers(len(open_nodes))), rng.integers(3, size=3)
        found.append(Split(node, rng.integers(3), rng.choice([0.5, np.nan]), sides))
        open_nodes += [2 * k + 1, 2 * k + 2]
    tree = Tree(found)
    expected = stand_ins.descend(cells, tree.columns, tree.cuts, tree.sides, tree.children)
    np.testing.assert_array_equal(tree.nodes(cells), expected)


def test_neighbours_include_those_tied_with_the_last():
    centres = np.array([[9.0, 0], [1, 0], [0, 2], [-2, 0], [0, 3]])
    low, mean, high = neighbours(np.zeros((1, 2)), centres, 2)[:, 0].tolist()
    assert (low, mean, high) == ([-2, 0], [-1 / 3, 2 / 3], [1, 2])
