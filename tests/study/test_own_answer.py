"""The answer on the page of a user's table."""

import numpy as np
import pandas as pd
import pytest

from compare_fairly import auroc_draws
from ocgp.study.judging.bootstrap import Scored, draws, summarise
from own_table.answer import CLEAR, GPS, GUESSING, TOO_FEW_ROWS, judge


def drawn_with(shifts, n_targets, n_others, seed=0):
    """Each method scores the targets higher by its shift, with noise of its own."""
    rng = np.random.default_rng(seed)
    is_target = np.arange(n_targets + n_others) < n_targets
    rows = np.arange(len(is_target))
    methods = {
        method: [Scored(0, rows, is_target, rng.normal(shift * is_target))]
        for method, shift in shifts.items()
    }
    return draws(methods, redraw=GPS)


def judged(shifts, n_targets, n_others, seed=0):
    return judge(auroc_draws(drawn_with(shifts, n_targets, n_others, seed)), n_targets, n_others)


def test_the_best_methods_and_each_gps_verdict():
    shifts = {"gp": 0.3, "gp_companion": 2, "pooled_gp": 4, "knn": 1, "mine": 2}
    found = judged(shifts, 200, 200)
    assert found["answer"].loc[0, ["answer", "top"]].tolist() == [CLEAR, "pooled_gp"]
    assert found["ranking"].query("is_best")["method"].tolist() == ["pooled_gp"]
    assert found["gp_leads"]["outcome"].tolist() == ["loss", "tie", "win"]
    assert set(found["gp_leads"]["rival"]) == {"mine"}

    found = judged(shifts | {"pooled_gp": 1}, 200, 200)
    assert set(found["ranking"].query("is_best")["method"]) == {"gp_companion", "mine"}


def test_a_lead_is_that_of_the_fair_intervals():
    drawn = drawn_with({"gp": 0.3, "gp_companion": 2, "pooled_gp": 4, "knn": 1}, 50, 50)
    fair = summarise(drawn, [("gp", "knn")]).query("against == 'knn' and measure == 'auroc'")
    lead = judge(auroc_draws(drawn), 50, 50)["gp_leads"]
    columns = ["mean", "low", "high"]
    assert lead[columns].iloc[0].tolist() == pytest.approx(fair[columns].iloc[0].tolist())


def test_a_few_rows_give_no_answer_though_their_interval_has_no_width():
    found = judged(dict.fromkeys([*GPS, "knn"], 50), 24, 6)
    assert (found["ranking"]["low"] == 1).all()
    assert found["answer"]["answer"].item() == TOO_FEW_ROWS


def test_a_dozen_guesses_seldom_pass_for_better_though_one_interval_often_does():
    shifts = dict.fromkeys([*GPS, *"abcdefghi"], 0)
    trials = [judged(shifts, 40, 20, seed) for seed in range(20)]
    answers = pd.concat(found["answer"] for found in trials)["answer"]
    assert (answers == GUESSING).sum() >= 18
    assert sum((found["ranking"]["low"] > 0.5).any() for found in trials) >= 4
