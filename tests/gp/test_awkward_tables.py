"""On awkward tables the GP loads what it saved, and computes what it prints."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ocgp import OneClassGP, load
from ocgp.engine import vote
from ocgp.engine.program import encode
from ocgp.engine.settings import RIVAL_SWITCHES, Reading
from ocgp.gp.printing import render
from tests.conftest import exported

COLUMNS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "flag": lambda rng, n: rng.integers(2, size=n),
    "count": lambda rng, n: rng.poisson(0.3, n),
    "zeros": lambda rng, n: rng.choice([0.0, -0.0], n),
    "constant": lambda rng, n: np.full(n, -0.087),
    "glitch": lambda rng, n: np.r_[32767, rng.normal(size=n - 1)],
    "sentinel": lambda rng, n: np.where(rng.random(n) < 0.1, 2130706432, rng.random(n)),
    "clock": lambda rng, n: 1.7e9 + np.arange(n),
    "tiny": lambda rng, n: rng.choice([1e-320, 1e-44, 1e-30], n),
    "huge": lambda rng, n: rng.uniform(-1e30, 1e30, n),
    "t1": lambda rng, n: rng.normal(size=n),  # the name that a formula gives to its first part
}
# On both sides of the engine's vector of 32 rows, and of its chunk.
SIZES = [2, 3, 31, 32, 33, 200, vote.CHUNK, vote.CHUNK + 1]


@st.composite
def tables(draw):
    rng, n = np.random.default_rng(draw(st.integers(0, 999))), draw(st.sampled_from(SIZES))
    kinds = draw(st.lists(st.sampled_from([*COLUMNS]), min_size=1, max_size=4, unique=True))
    table = pd.DataFrame({kind: COLUMNS[kind](rng, n) for kind in kinds}, dtype=float)
    return table if table.nunique().max() > 1 else table.assign(step=np.arange(n))


@np.errstate(all="ignore")
def run_text(steps, table):
    """Run printed lines with nothing defined but the columns."""
    names = {name: table[name].to_numpy(np.float32) for name in table}
    exec("\n".join([*steps[:-1], f"out = {steps[-1]}"]), names)
    return np.broadcast_to(names["out"], len(table))


@given(tables(), st.sampled_from([np.nan, 0, 1]), st.data())
def test_any_program_computes_its_text(table, quotient, data):
    parts = st.integers(0, 3), st.integers(0, 2), st.integers(0, 2 + table.shape[1])
    code = [encode(*step) for step in data.draw(st.lists(st.tuples(*parts), max_size=40))]
    [output] = vote.outputs([code], 3, table.to_numpy(), quotient)
    np.testing.assert_array_equal(
        run_text(render(code, 3, [*table], False, quotient), table), output
    )


@pytest.mark.filterwarnings("ignore:No program passed")
@given(tables(), st.sampled_from([0.1, 1]), st.lists(st.sampled_from(Reading._fields), max_size=2))
def test_the_model_its_file_its_export_and_its_text_agree(
    tmp_path_factory, table, max_fpr, reading
):
    assume(not any({*pair} <= {*reading} for pair in RIVAL_SWITCHES))
    model = OneClassGP(6, n_outliers=200, random_state=0, max_fpr=max_fpr, reading=reading)
    model.fit(table).save(path := tmp_path_factory.getbasetemp() / "awkward.json")
    probes = pd.concat([table, table.head(9) * 0, table.head(9) * -3])
    scores, loaded = model.score_samples(probes), load(path)
    assert (loaded.archive_, loaded.offset_) == (model.archive_, model.offset_)
    np.testing.assert_array_equal(loaded.score_samples(probes), scores)
    np.testing.assert_array_equal(exported(model)["score_samples"](probes), scores)
    for program in model.archive_:
        formula, band = str(program).split(" in ")
        low, high = np.float32(eval(band))
        output = run_text(formula.split("; "), table)
        assert ((low <= output) & (output <= high)).mean() == program.dr
