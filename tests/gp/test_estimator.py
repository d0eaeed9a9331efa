import re

import numpy as np
import pandas as pd
import pytest
import yaml

from ocgp import OneClassGP, load, sample_outliers
from ocgp.engine.membership import WIDTHS
from ocgp.engine.program import decode
from ocgp.gp.parameters import switches
from ocgp.gp.post_processing import Ensemble
from ocgp.study.data.planted import planted_problem
from ocgp.study.metrics import auroc
from ocgp.study.replication.readings import Assumptions
from tests.conftest import ROOT, examples, small_gp
from tests.engine import twin


def test_it_learns_the_planted_relation():
    def mean_auroc(n_blocks):
        splits = [planted_problem(number)[0] for number in range(12)]
        models = [OneClassGP(n_blocks, random_state=0).fit(split.train) for split in splits]
        return np.mean(
            [auroc(m.votes(s.test), s.is_target) for m, s in zip(models, splits, strict=True)]
        )

    assert mean_auroc(1000) > max(0.75, mean_auroc(12) + 0.1)


def test_the_score_is_the_vote_count_and_the_threshold_is_the_best_on_training_data(X):
    outliers = sample_outliers(X, 1000, 0)
    model = small_gp().fit(X.to_numpy(), outliers=outliers)
    votes, others = model.votes(X.to_numpy()), model.votes(outliers)
    gains = [(votes >= n).mean() - (others >= n).mean() for n in range(1, 31)]
    assert model.offset_ == np.argmax(gains) + 0.5
    assert votes.sum() == round(sum(program.dr for program in model.programs_) * len(X))
    np.testing.assert_array_equal(model.predict(X.to_numpy()) == 1, votes >= model.min_votes_)


def test_the_fence_does_not_choose_the_votes(X):
    X = X.assign(small=X["c"] / 1e4).to_numpy()
    outliers = sample_outliers(X, 1000, 0)
    model = small_gp().fit(X, outliers=outliers)
    assert model.votes(outliers).mean() < 0.01 and model.min_votes_ > 1


def test_post_processing_needs_no_refit(X):
    outliers = sample_outliers(X, 1000, 0)
    direct = small_gp(max_fpr=0.05).fit(X, outliers=outliers)
    later = small_gp(max_fpr=1).fit(X, outliers=outliers)
    assert len(later.programs_) == len({program.code for program in later.archive_})
    assert len(later.programs_) > len(direct.programs_) > 0
    later.set_params(max_fpr=0.05).post_process(X, outliers)
    assert (later.programs_, later.offset_) == (direct.programs_, direct.offset_)
    assert max(program.fpr for program in later.programs_) <= 0.05


@pytest.mark.parametrize("reading", [[], ["keep_tied_targets"]])
def test_a_refitted_gaussian_is_that_of_the_best_region_on_all_the_data(X, reading):
    X = X.to_numpy().round(1)
    outliers = sample_outliers(X, 2000, 0).round(1)
    plain, refitted = (
        small_gp(max_fpr=1, reading=reading + more).fit(X, outliers=outliers)
        for more in ([], ["refit_gaussian"])
    )
    rows, has_region = np.vstack([X, outliers]).astype(np.float32), []
    for old, new in zip(plain.archive_, refitted.archive_, strict=True):
        out = twin.run(map(decode, old.code), rows, 8)
        region = twin.best_region(out, len(X), bool(reading))
        values = out[region[1]].astype(float) if region else None
        gaussian = (values.mean(), values.std()) if region else (old.mean, old.deviation)
        assert (new.mean, new.deviation) == pytest.approx(gaussian, rel=1e-12)
        assert (new.low, new.high) == twin.knee(out, len(X), new.mean, new.deviation, WIDTHS)
        has_region.append(bool(region))
    assert any(has_region) and plain.archive_ != refitted.archive_


def test_asking_for_the_course_changes_no_program(X):
    model = small_gp()
    course = model.fit_course(X)
    assert model.archive_ == small_gp().fit(X).archive_
    assert course["block"].tolist() == list(range(1, 31))
    assert course["front"].between(1, course["entrants"]).all()


def test_an_ensemble_tells_each_programs_votes_and_cutoff(X):
    model = small_gp(reading=["lower_cap"]).fit(X)
    ensemble = Ensemble(model.programs_, model.n_registers, switches(model.reading))
    np.testing.assert_array_equal(ensemble.accepts(X.to_numpy()).sum(axis=0), model.votes(X))
    widths = [
        (p.high - p.low) / 2 / p.deviation if p.deviation else np.nan for p in model.programs_
    ]
    np.testing.assert_allclose(ensemble.half_widths(), widths, rtol=0.01)
    assert np.nanmax(ensemble.half_widths()) == WIDTHS[11] < 6


def test_an_empty_ensemble_warns_and_rejects_everything(X):
    with pytest.warns(UserWarning, match="No program passed"):
        model = small_gp(max_fpr=0, reading=["global_threshold"]).fit(X, outliers=X)
    assert set(model.predict(X)) == {-1}
    assert model.explain(X).empty


def test_programs_print_with_feature_names_and_mean_what_they_say():
    X = pd.read_csv(ROOT / "data/heart.csv").dropna().iloc[:, :-1]  # Its flags divide by zero.
    model = small_gp(n_blocks=200, max_fpr=1).fit(X)
    divisors = re.findall(r"/ \((\w+)", " ".join(program.formula for program in model.programs_))
    assert (X.filter(divisors) == 0).any(axis=None)
    for program in model.programs_:
        *steps, last = program.formula.split("; ")
        names = {name: X[name].to_numpy(np.float32) for name in X}
        exec("\n".join([*steps, f"out = {last}"]), names)
        inside = (names["out"] >= program.low) & (names["out"] <= program.high)
        assert inside.mean() == program.dr
        assert str(program).startswith(program.formula + " in [")


def test_explain_lists_the_programs_that_withhold_their_vote(X):
    model = small_gp().fit(X)
    rows = X.head(9).set_axis(list("rstuvwxyz"))
    table = model.explain(rows, top=99)
    assert table.groupby("row").size().tolist() == list(len(model.programs_) - model.votes(rows))
    assert not table["value"].between(table["low"], table["high"]).any()
    assert table.groupby("row")["weight"].is_monotonic_decreasing.all()
    assert model.explain(rows.assign(c=1e6), top=1)["formula"].tolist() == ["c"] * 9


def test_the_progress_bar_is_off_by_default(X, capsys):
    small_gp().fit(X)
    assert capsys.readouterr().err == ""
    small_gp(verbose=True).fit(X)
    assert "30/30" in capsys.readouterr().err


@pytest.mark.parametrize(
    "bad",
    [
        {"n_blocks": 0},
        {"p_swap": 2},
        {"n_registers": 33},
        {"reading": ["x"]},
        {"min_votes": 0.5},
        {"min_votes": 2**31},
        {"population_size": 10**5},
        {"max_subsets": 10**30},
        {"n_tournaments": 10**5},
        {"reading": ["zero_quotient", "unit_quotient"]},
    ],
)
def test_a_bad_parameter_is_named(X, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        small_gp(**bad).fit(X)


def test_a_reading_of_the_study_leads_to_the_manual_which_has_the_studys_call(X):
    with pytest.raises(ValueError, match="docs/api.md gives the call"):
        small_gp(reading="closest").fit(X)
    [example] = (code for code in examples("docs/api.md") if "closest = " in code)
    names = {"normal": X, "odd": X, "OneClassGP": small_gp, "sample_outliers": sample_outliers}
    exec(example, names)
    choices = yaml.safe_load((ROOT / "config/config.yaml").read_text())["readings"]["closest"]
    parameters = Assumptions(choices).parameters({})
    assert set(names["closest"].reading) == set(parameters.pop("reading"))
    assert parameters == {"max_fpr": names["closest"].max_fpr}


def test_outliers_must_match_the_features(X):
    for outliers in (np.ones((9, 2)), X[X.columns[::-1]]):
        with pytest.raises(ValueError, match="features of X"):
            small_gp().fit(X, outliers=outliers)


def test_the_file_has_the_parameters_that_made_the_model(X, tmp_path):
    outliers, path = sample_outliers(X, 1000, 0), tmp_path / "gp.json"
    model = small_gp().fit(X, outliers=outliers).set_params(max_fpr=0.05, n_blocks=7)
    model.save(path)
    assert (load(path).max_fpr, load(path).n_blocks) == (0.1, 30)
    model.post_process(X, outliers).save(path)
    assert (load(path).max_fpr, load(path).n_blocks) == (0.05, 30)


def test_duplicates_by_written_code_leave_more_voters_also_after_loading(X, tmp_path):
    X = X[["a", "b"]].round()
    outliers, path = sample_outliers(X, 1000, 0), tmp_path / "gp.json"
    plain, written = (
        small_gp(max_fpr=1, n_blocks=100, max_pages=1, reading=reading).fit(X, outliers=outliers)
        for reading in ([], ["written_duplicates"])
    )
    assert plain.archive_ == written.archive_ and len(plain.programs_) < len(written.programs_)
    written.save(path)
    assert load(path).post_process(X, outliers).programs_ == written.programs_
