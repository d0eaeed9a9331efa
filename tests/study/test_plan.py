"""Each run that the study needs is trained once, and a replica's runs are the experiment's."""

from collections import Counter

import numpy as np
import pandas as pd
import yaml

from ocgp.study.evidence.plan import Plan
from ocgp.study.jobs.config import settings
from ocgp.study.multiverse.replica import run_replica
from ocgp.study.replication.problem import Problem
from ocgp.study.replication.readings import DEFAULT, Reading, RunName
from ocgp.study.replication.runs import Experiment
from tests.conftest import ROOT
from tests.study.test_readings import BREAST, GP, SETTINGS


def planned(**gp):
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    config["gp"] |= gp
    own = {name: settings(config, name) for name in config["paper"]}
    return Plan(config, own | {"planted": own["liver"]})


def test_no_run_is_trained_twice_under_any_name():
    plan = planned()
    needed = {name for rows in plan.rows.values() for _, name in rows}
    trained = [name for batch in plan.batches.values() for name in batch]
    trained += filter(plan.in_experiment, needed)
    assert set(trained) == needed
    fits = (name._replace(reading=repr(plan.readings[name.reading])) for name in trained)
    assert set(Counter(fits).values()) == {1}
    assert plan.in_experiment(RunName("liver", 1, "closest", 1))
    shared = RunName("liver", 7, "default", 7)
    assert plan.batch_of[shared] == "fair-liver-0-19"
    assert shared in [name for _, name in plan.rows["learning_splits"]]


def test_training_does_not_depend_on_the_filter():
    one, other = planned(), planned(max_fpr=0.2)
    for names in one.batches.values():
        assert one.describe(names, training=True) == other.describe(names, training=True)
        assert one.describe(names) != other.describe(names)


def test_a_replicas_shared_fits_give_what_each_reading_gives_alone():
    changes = [{}, {"max_fpr": 0.01}, {"duplicates": "band", "flat_programs": "removed"}]
    ways = [Reading(DEFAULT | {"scaling": "unit", "max_fpr": 0.5} | change) for change in changes]
    svm = {"nus": [0.5], "n_neighbors": 5}
    runs = run_replica(ways, 4, {"breast": BREAST}, {"breast": SETTINGS}, svm, 0)["runs"]
    for way, reading in enumerate(ways):
        alone = Experiment(reading, Problem.pose(reading, BREAST, SETTINGS, 4), GP)
        expected = pd.DataFrame(alone.sweep_votes(alone.train(s)).summary for s in range(3))
        expected = expected.drop(columns="seconds")
        np.testing.assert_array_equal(
            runs.loc[runs["way"] == way, list(expected)].astype(float), expected.astype(float)
        )
    assert runs.groupby("way")["participants"].sum().nunique() == len(ways)
