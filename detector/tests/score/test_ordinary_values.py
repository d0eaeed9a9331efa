"""Values that look odd and are ordinary: a flat price, a code such as -999, and next year."""

import numpy as np
import pandas as pd
import pytest

from detector.tests.conftest import small_detector
from detector.tests.score.test_explaining import noise
from ocgp import load
from tests.conftest import exported


@pytest.mark.parametrize("has_gaps", [False, True])
def test_a_flat_price_is_no_gap(has_gaps):
    rng, n = np.random.default_rng(0), 800
    service, kg = rng.choice(["express", "post", "pickup"], n), rng.uniform(1, 9, n).round(1)
    fee = np.where(service == "express", 99, (4 + kg).round(2))
    fee[(service == "pickup") & has_gaps] = np.nan
    model = small_detector().fit(pd.DataFrame({"service": service, "kg": kg, "fee": fee}))
    services = ["express", "post", "express", "express", "post"]
    new = pd.DataFrame({"service": services, "kg": 5.0, "fee": [99, 9, np.nan, 9, 99]})
    found = model.flag(new)
    assert found["flagged"].tolist() == [False, False, True, True, True]
    assert not found["reason"].str.contains("gap|missing or").any()


@pytest.mark.parametrize(("code", "share"), [(-999, 0.015), (2130706432, 0.03), (-999, 0.3)])
def test_a_far_value_that_recurs_hides_no_spike(code, share):
    table = noise(1200, 4)
    table.loc[np.random.default_rng(0).random(1200) < share, "a"] = code
    model = small_detector().fit(table)
    assert set(model.flag(noise(200, 4, seed=1).assign(a=10.0))["column"]) == {"a"}


@pytest.mark.parametrize(
    ("known", "later", "absurd"),
    [([2021, 2022, 2023], 2024, 2042), ([2023], 2024, 2042), ([202311, 202312], 202401, 204201)],
)
def test_next_year_is_ordinary(known, later, absurd, tmp_path):
    def table(years, seed):
        year = np.random.default_rng(seed).choice(years, 600)
        return noise(600, 3, seed).assign(year=year)

    small_detector().fit(table(known, 0)).save(tmp_path / "m.json")
    model, rows = load(tmp_path / "m.json"), table([later], 1)
    assert model.flag(rows)["flagged"].mean() < 0.1 and not model.drifted(rows)
    assert exported(model)["score_samples"](rows) == pytest.approx(model.score_samples(rows))
    assert set(model.flag(rows.assign(year=absurd))["column"]) == {"year"}
