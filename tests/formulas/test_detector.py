import re
import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, xlogy

from ocgp import FormulaDetector
from ocgp.formulas.kernels import splits
from ocgp.formulas.kernels.arithmetic import dot, least_squares
from ocgp.formulas.kernels.distances import nearest, sparseness
from ocgp.formulas.kernels.term_search import search_terms
from ocgp.formulas.kernels.terms import MAX_TOKENS, mutate_term, run_term
from ocgp.formulas.learning import search
from ocgp.formulas.learning.centres import including, learn_density
from ocgp.formulas.scoring.formula import term_text, term_values
from ocgp.formulas.scoring.scaling import Leaves
from ocgp.formulas.scoring.tree import Split, Tree
from ocgp.study.data.planted import planted_problem
from ocgp.study.metrics import auroc
from tests.conftest import small_detector
from tests.formulas import twin

FUNCTIONS = {
    name: getattr(np, name) for name in ("minimum", "maximum", "square", "sqrt", "log", "sin")
}


@given(st.integers(0, 2**32))
@np.errstate(all="ignore")
def test_a_mutated_term_means_the_same_to_the_kernel_to_numpy_and_as_text(seed):
    rng, tokens, size = np.random.default_rng(seed), np.zeros(MAX_TOKENS, int), 1
    given = Leaves(rng.normal(size=(2, 6)).round(1), np.array([0.5, 0]), np.array([2.0, 0.1]))
    leaves, stack = np.array([given.of(token) for token in range(4)]), np.zeros((MAX_TOKENS, 6))
    for _ in range(15):
        size = mutate_term(rng, tokens, size, rng.integers(4), grow=rng.random() < 0.3)
        term = tokens[:size].tolist()
        run_term(term, leaves, stack)
        np.testing.assert_allclose(stack[0], term_values(term, given))
        text = term_text(term, "x[{}]".format)
        np.testing.assert_array_equal(
            eval(text, {"x": leaves, **FUNCTIONS}), term_values(term, given)
        )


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


def test_evolved_formulas_find_a_relation_among_20_columns_and_explain_names_it():
    scores, named = [], []
    for number in range(4):
        split, involved = planted_problem(number, n_train=500, n_columns=20)
        models = [
            FormulaDetector(random_state=0, **o).fit(split.train)
            for o in ({}, {"n_rounds": 0}, {"n_formulas": 0})
        ]
        scores.append([auroc(model.score_samples(split.test), split.is_target) for model in models])
        flagged = split.test[(models[0].predict(split.test) == -1) & ~split.is_target]
        blamed = models[0].explain(flagged, top=1)["formula"]
        named += [set(map(int, re.findall(r"x(\d+)", text))) >= set(involved) for text in blamed]
    evolved, unevolved, without = np.mean(scores, axis=0)
    assert evolved > 0.95 and max(unevolved, without) < evolved - 0.02
    assert np.mean(named) > 0.95


def test_an_explanation_is_in_the_users_units(X):
    X = X * [1e4, 1e4, 1e-3, 1e4] + [5e6, 0, 7, -2e5]
    rows = X.assign(total=X["total"].to_numpy()[::-1], c=X["c"] + 2e-3)
    table = small_detector().fit(X).explain(rows, top=9)
    assert table["formula"].nunique() > 3
    for line in table.query("weight > 0").itertuples():
        with np.errstate(all="ignore"):
            value = eval(line.formula, {**rows.loc[line.row], **FUNCTIONS})
        assert value == pytest.approx(line.value, nan_ok=True)
        assert not line.low <= line.value <= line.high


def test_a_jump_in_a_constant_column_is_blamed_on_it(X):
    model = small_detector().fit(X.assign(steady=-0.087))
    [line] = model.explain(X.head(1).assign(steady=-0.08), top=1).itertuples()
    assert (line.formula, line.value) == ("steady", -0.08) and line.low == -0.087 == line.high


def test_every_rejected_row_is_explained_without_repeats():
    X = np.random.default_rng(0).normal(size=(1500, 10))
    X[:, 0] = X[:, 1] + X[:, 2] + np.where(np.arange(1500) < 1490, 0, 9)
    model = small_detector().fit(X[:500])
    table = model.explain(X[500:])
    assert set(np.flatnonzero(model.predict(X[500:]) == -1)) <= set(table["row"])
    assert not table.duplicated(["row", "formula"]).any()


def test_a_glitch_in_training_and_a_large_constant_hide_nothing():
    X = np.random.default_rng(0).normal(size=(1000, 4)) * [1, 1, 1, 0] + [0, 0, 0, 1.7e9]
    X[:8, 0] = 9999
    model = small_detector().fit(X)
    for jump in ([30, 0, 0, 0], [0, 0, 0, 100]):
        assert set(model.predict(X[8:] + jump)) == {-1}


def test_false_alarms_keep_their_rate_on_average():
    rng, rates = np.random.default_rng(0), []
    for seed in range(150):
        model = FormulaDetector(0.1, seed, n_formulas=2, n_rounds=0).fit(
            rng.exponential(size=(60, 2))
        )
        fresh = rng.exponential(size=(200, 2))
        np.testing.assert_array_equal(model.predict(fresh) == -1, model.p_values(fresh) <= 0.1)
        rates.append(np.mean(model.predict(fresh) == -1))
    assert 0.06 < np.mean(rates) < 0.1 + 2 * np.std(rates) / np.sqrt(len(rates))


def test_a_tie_with_the_threshold_is_no_alarm():
    X = np.random.default_rng(21).integers(0, 3, (400, 2))  # nine rows, each often repeated
    assert (
        FormulaDetector(random_state=21, n_formulas=0, n_centres=9).fit(X).predict(X) == 1
    ).mean() >= 0.95


@given(st.integers(0, 2**32), st.integers(1, 60))
def test_further_centres_make_no_row_sparser(seed, n_centres):
    rng = np.random.default_rng(seed)
    Z, more, fresh = rng.normal(size=(3, 20, 3))
    before = learn_density(Z, n_centres, rng)
    after = including(before, more, n_centres)
    assert len(after.centres) <= n_centres
    assert (after.sparseness(fresh) <= before.sparseness(fresh) + 1e-12).all()
    assert n_centres < 40 or (after.sparseness(more) < before.sparseness(more)).all()


@given(st.integers(0, 2**32), st.integers(3, 45), st.integers(1, 4))
@pytest.mark.filterwarnings("ignore:.*too few")
def test_tiny_tables_of_odd_values_get_finite_scores(seed, n_rows, n_columns):
    rng = np.random.default_rng(seed)
    values = rng.choice([0, 1, -0.087, 1e-300, 1e-9, 1.7e9, -1e29], 3)
    X = rng.choice(values, (n_rows, n_columns), p=rng.dirichlet([0.5] * 3))
    assume((X[0] != X).any())
    model = small_detector().fit(X)
    assert np.isfinite(model.score_samples(np.vstack([X, -X, X + 1e200]))).all()


def test_too_few_rows_for_the_rate_warn_and_reject_only_the_blatant(X):
    with pytest.warns(UserWarning, match="30 rows are too few .* needs 38"):
        model = small_detector().fit(X[:30])
    assert np.mean(model.predict(X[30:]) == -1) <= 0.05
    assert model.predict(X[:1] * 100) == -1


def test_threads_share_the_work_and_change_nothing(X, monkeypatch):
    rows, threads, original = pd.concat([X] * 600), set(), search.search_terms
    alone = small_detector().fit(X)
    monkeypatch.setattr(
        search, "search_terms", lambda *args: threads.add(threading.get_ident()) or original(*args)
    )
    shared = small_detector(n_jobs=3).fit(X)
    assert len(threads) > 1 and alone.to_python() == shared.to_python()
    np.testing.assert_array_equal(alone.score_samples(rows), shared.score_samples(rows))


def test_n_formulas_is_a_cap(X):
    assert [len(small_detector(n_formulas=n).fit(X).formulas_) for n in (0, 2)] == [0, 2]


def test_a_model_of_2000_columns_stays_under_a_megabyte(tmp_path):
    X = np.random.default_rng(0).normal(size=(600, 2000))
    FormulaDetector(random_state=0, n_rounds=0).fit(X).save(tmp_path / "m.json")
    assert (tmp_path / "m.json").stat().st_size < 1e6
