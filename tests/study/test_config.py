import pytest
import yaml
from snakemake.cli import parse_config
from snakemake.utils import update_config

from ocgp.errors import InputError
from ocgp.study.jobs.config import (
    RETIRED,
    check_unique_keys,
    is_published_study,
    keep_meaning,
    validate,
)
from ocgp.study.jobs.conversion import read_numbers
from tests.conftest import ROOT
from wrongcells.tables.labelled import measure

THOROUGH = ROOT / "config/thorough.yaml"
SCHEMA = yaml.safe_load((ROOT / "workflow/schemas/config.schema.yaml").read_text())


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (
            "{seeds: 100.0, gp: {n_blocks: '100', max_fpr: '1'}}",
            "{seeds: 100, gp: {n_blocks: 100, max_fpr: 1}}",
        ),
        (
            "{gp: {n_blocks: 1e2}, svm: {nus: [1e-3, '.5']}}",
            "{gp: {n_blocks: 100}, svm: {nus: [0.001, 0.5]}}",
        ),
        ("variants: {a: 'null', b: {scale: 'True'}}", "variants: {a: null, b: {scale: true}}"),
        (
            "tables: {t: {nu_step: 1e-3, target: ['010'], label: '3'}}",
            "tables: {t: {nu_step: 0.001, target: ['010'], label: '3'}}",
        ),
        ("{seeds: 1.5, splits: true, gp: {max_fpr: nan, n_blocks: many}}", None),
    ],
)
def test_text_becomes_a_number_only_where_a_number_is_wanted(given, meant):
    config = yaml.safe_load(given)
    read_numbers(config, SCHEMA)
    assert repr(config) == repr(yaml.safe_load(meant or given))


def checked(*entries):
    """The config after `--config ENTRIES`."""
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    update_config(config, parse_config(entries))
    keep_meaning(config, parse_config(entries), THOROUGH)
    validate(config, ROOT / "workflow/schemas/config.schema.yaml")
    for spec in config["tables"].values():
        measure(spec)
    return config


def test_numbers_from_the_command_line_reach_readings_and_baselines():
    config = checked(
        "seeds=1e2",
        "readings={mine: {max_fpr: 1e-2, scaling: none}}",
        "fair={baselines: {lof: {estimator: a.B, params: {k: 5, novelty: true, metric: l1}}}}",
    )
    assert repr(config["seeds"]) == "100"
    assert config["readings"]["mine"] == {"max_fpr": 0.01, "scaling": "none"}
    params = config["fair"]["baselines"]["lof"]["params"]
    assert params == {"k": 5, "novelty": True, "metric": "l1"}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("gp={n_block: 3}", "at gp: .*'n_block'.*n_blocks"),
        ("gp={n_blocks: 2.5}", "at gp.n_blocks: '2.5' is not of type 'integer'"),
        ("datasets=[livre]", "'livre'. Valid choices: breast, liver, heart"),
        ("tables={t: {lable: b}}", "'lable'.*label"),
        ("tables={t: {label: c}}", "'c'. Valid choices: 'a', 'b'"),
        ("tables={t: {target: 1}}", "Valid choices: '2'"),
    ],
)
def test_a_misspelling_is_named(tmp_path, monkeypatch, entry, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match=message):
        checked("datasets=[t]", "tables={t: {path: t.csv, label: b, target: 2}}", entry)


@pytest.mark.parametrize("release", ["04fe56d", "44ed090", "54104ca", "6844011"])
def test_a_released_config_keeps_its_settings(release, caplog):
    path = ROOT / f"tests/study/configs/{release}.yaml"
    given = yaml.safe_load(path.read_text())
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    config["readings"]["closest"]["count"] = "region"  # a choice that no release makes
    update_config(config, yaml.safe_load(path.read_text()))
    keep_meaning(config, given, THOROUGH)
    validate(config, ROOT / "workflow/schemas/config.schema.yaml")
    assert given.get("readings", {}).items() <= config["readings"].items()
    assert config["multiverse"]["seeds"] == given.get("multiverse", {}).get("seeds", 50)
    unused = [f"{part}.{key}" for part, key in RETIRED if key in given.get(part, {})]
    assert all(f"{key} is not used" in caplog.text for key in unused)
    assert given["gp"].items() <= config["gp"].items()
    for name, variant in given["variants"].items():
        assert variant.items() <= config["variants"][name].items()


def test_names_that_a_released_config_could_use_are_free():
    config = checked(
        "variants={rounded: {scale: true}}", "fair={baselines: {formula: {estimator: a.B}}}"
    )
    assert config["variants"]["rounded"]["scale"] and config["fair"]["baselines"]["formula"]


def test_one_seed_is_allowed():
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text()) | {"seeds": 1}
    keep_meaning(config, {"seeds": 1}, THOROUGH)
    validate(config, ROOT / "workflow/schemas/config.schema.yaml")
    assert (config["seeds"], config["multiverse"]["seeds"]) == (1, 2)


@pytest.mark.parametrize(
    ("entry", "is_published"),
    [
        ("seeds_per_job=5", True),
        ("pathvars={results: other}", True),
        ("multiverse={replicas: 12}", True),
        ("readings={mine: {knee: corner}}", True),
        ("variants={refitted: null}", True),
        ("variants={refitted: {}}", False),
        ("split_seed=1", False),
        ("reading=closest", False),
        ("datasets=[liver]", False),
        ("gp={max_fpr: 0.2}", False),
        ("readings={closest: {knee: difference}}", False),
        ("variants={box: null}", False),
        ("noise={repeats: 3}", False),
    ],
)
def test_only_the_default_study_gets_the_article(entry, is_published):
    assert is_published_study(checked(entry), ROOT / "config/config.yaml") == is_published


def test_a_users_table_beside_the_papers_leaves_the_article():
    config = checked() | {"tables": {"pump": {}}}
    for datasets, is_published in [(["breast", "pump", "liver", "heart"], True), (["pump"], False)]:
        config["datasets"] = datasets
        assert is_published_study(config, ROOT / "config/config.yaml") == is_published


def test_a_variant_of_the_thorough_study_keeps_what_a_config_does_not_change():
    variant = checked("variants={overlap_peers: {seeds: 2}}")["variants"]["overlap_peers"]
    assert variant["choices"] == {"overlap": "peers"} and variant["seeds"] == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tables:\n  t:\n    drop: [a]\n    label: b\n    drop: [c]\n", "line 5: 'drop'.*line 3"),
        ("seeds: 1\n'seeds': 2\n", "line 2: 'seeds'"),
        ('{"gp": {"n_blocks": 1,\n\t"n_blocks": 2}}', "line 2: 'n_blocks'"),
    ],
)
def test_a_key_that_is_given_twice_is_refused(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        check_unique_keys(tmp_path / "mine.yaml")


def test_a_key_may_override_a_merged_one(tmp_path):
    (tmp_path / "mine.yaml").write_text("a: &a {drop: [x]}\nb: {<<: *a, drop: [y]}\n")
    assert check_unique_keys(tmp_path / "mine.yaml") is None
