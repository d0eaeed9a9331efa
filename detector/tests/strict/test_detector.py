"""Strict rules through the estimator: its methods, and what its file holds."""

import pickle

import numpy as np
import pytest

import ocgp
from detector.tests.conftest import small_detector
from detector.tests.strict.common import amounts
from made_up import invoices
from wrongcells.strict.rulebook import Rulebook

pytestmark = pytest.mark.filterwarnings("ignore:Left out")


def test_a_saved_model_finds_the_same_and_holds_no_left_out_value(tmp_path):
    table = invoices(3600, np.random.default_rng(0))
    table = table[["invoice", "issued", "client", "contact", "goods", "freight", "vat", "due"]]
    model, today = small_detector().fit(table[:3300]), table[3300:]
    today.loc[3310, "due"] *= 10
    today.loc[3320, "contact"] = today.contact[3321]
    found = model.wrong_cells(today)
    assert list(found) == ["row", "column", "value", "expected", "kind", "reason"]
    assert found[["row", "column"]].values.tolist() == [[3310, "due"], [3320, "contact"]]
    with pytest.warns(UserWarning, match="Not all was checked. The table lacks 'contact'"):
        assert model.wrong_cells(today.drop(columns="contact")).row.tolist() == [3310]
    assert model.wrong_cells(today[:0]).empty and model.wrong_cells(table[:3300]).empty
    rules = model.rules()
    assert rules.strict.is_monotonic_decreasing and rules.rule[0] == "due = goods + freight + vat"
    assert not {"due"} & set(rules.column[~rules.strict])

    model.save(path := tmp_path / "model.json")
    assert ocgp.load(path).wrong_cells(today).equals(found)
    text = path.read_text()
    assert not any(value in text for value in [*table.client, *table.contact, "INV-2", "2021-"])


@pytest.mark.parametrize("is_array", [True, False])
def test_strict_rules_wait_until_they_are_asked_for(monkeypatch, is_array):
    table, _ = amounts()
    X = table.assign(y=(table.a + table.b).round(2))
    X = X.to_numpy(copy=True) if is_array else X
    with monkeypatch.context() as patch:
        patch.delattr(Rulebook, "learn")
        model = ocgp.FormulaDetector(random_state=0, n_rounds=1).fit(X)
        model.score_samples(X)
    (X if is_array else X.iloc)[:100, 4] += 1  # The model has its own copy.
    assert pickle.loads(pickle.dumps(model)).wrong_cells(X).row.tolist() == list(range(100))


def test_no_cell_is_blamed_without_cause():
    rng = np.random.default_rng(0)
    table = invoices(900, rng)[["town", "state", "rebate_pct", "freight"]]
    flags = ocgp.FormulaDetector(0.2, 0).fit(table[:300]).flag(table[300:]).query("flagged")
    unclear = flags[flags.column.isna()]
    assert len(unclear) > len(flags) / 2 and unclear.expected.isna().all()
    assert set(unclear.reason) == {"the row is unusual, but no one cell is clearly wrong"}
