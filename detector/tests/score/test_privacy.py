"""A model holds no rows, in a file, in exported source or in a pickle."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from detector.tests.conftest import small_detector
from wrongcells.score.learning.centres import learn_density, small_groups

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@given(st.integers(0, 2**32), st.integers(2, 120), st.integers(1, 150), st.sampled_from([0, 3]))
def test_each_centre_is_the_mean_of_five_rows_or_more(seed, n_rows, n_centres, decimals):
    rng = np.random.default_rng(seed)
    Z = rng.standard_t(2, (n_rows, 2)).round(decimals)
    density = learn_density(Z, n_centres, rng)
    assert (density is None) == (n_rows < 5)
    if density:
        assert density.counts.min() >= 5 and len(density.counts) <= n_centres
        assert n_rows - 5 < density.counts.sum() <= n_rows
    if density and density.counts.sum() == n_rows:
        assert density.counts @ density.centres / n_rows == pytest.approx(Z.mean(axis=0), abs=0.005)


def test_the_outermost_row_takes_its_nearest_neighbours():
    labels = small_groups(np.array([[1.0, 50, 2, 3, -9, 4, 5, -8, -7, 0, -1, -2]]).T)
    assert pd.factorize(labels)[0].tolist() == [0, 1, 1, 1, 2, 1, 1, 2, 2, 0, 2, 2]


def test_no_centre_is_a_row_of_a_table():
    table = np.random.default_rng(0).normal(size=(300, 6))
    model = small_detector(n_formulas=0, n_conditions=0).fit(table)._model
    assert cdist(model.coordinates(table.T), model.density.centres).min() > 0.1


def test_no_form_of_a_model_holds_an_id_a_date_or_free_text(tmp_path):
    rng, n = np.random.default_rng(0), 300
    who = np.arange(n) % 40  # Each patient comes back, and few visits have a remark.
    private = pd.DataFrame(
        {
            "visit": [f"V{7919 * k:07}" for k in range(1, n + 1)],
            "patient_id": [f"P-{104729 * k}" for k in who + 1],
            "card_no": 410_000_001 + 7919 * who,
            "born": (pd.Timestamp("1950-01-01") + pd.to_timedelta(431 * who, "D")).astype("str"),
            "remark": pd.Series(
                {k: f"rang the {k}th time, and was upset" for k in range(0, n, 30)}
            ),
            "kin": pd.Series({k: f"Hopper{k}" for k in range(0, n, 30)}),
        },
        index=range(n),
    )
    table = private.assign(ward=np.array(["east", "west"])[who % 2], kg=rng.normal(70, 9, n))
    model = small_detector().fit(table)
    model.save(tmp_path / "m.json")
    forms = [(tmp_path / "m.json").read_bytes(), model.to_python().encode(), pickle.dumps(model)]
    assert list(model.columns_) == ["ward", "kg"]
    secrets = {str(cell).encode() for _, cells in private.items() for cell in cells.dropna()}
    secrets |= {np.float64(kg).tobytes() for kg in table["kg"]}
    assert [secret for secret in secrets for form in forms if secret in form] == []
