"""What the workflow settles before its first fit: the config, the data and the job graph."""

import os
import re
import shutil
from functools import cache

import pytest
import yaml

from ocgp import OneClassGP
from ocgp.engine.settings import Reading
from tests.conftest import ROOT
from tests.workflow.running import ran


def test_a_misspelling_is_named_before_any_work(snakemake, tmp_path):
    printed = snakemake(tmp_path, "--cores", "1", "--config", "seedz=3", fails=True)
    assert re.search("'seedz'.*Valid keys: .*seeds,", printed) and "Traceback" not in printed
    assert not (tmp_path / "results").exists()


def test_a_failed_download_names_the_way_out_and_keeps_nothing(snakemake, tmp_path, server):
    server.reply = 404, b"", 0
    args = ["results/liver/table.parquet", "--config", "source=uci", f"uci_url={server.url}"]
    printed = snakemake(tmp_path, "--cores", "1", *args, fails=True)
    assert re.search("bupa.data.*404", printed) and "source: bundled" in printed
    assert not (tmp_path / args[0]).exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seeds: 1\nseeds: 2", "mine.yaml, line 2"),
        ("fair: {baselines: {b: {estimator: sklearn.mixture.GaussianMixture}}}", "baselines.b"),
    ],
)
def test_a_bad_config_is_refused_before_any_job(snakemake, tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    printed = snakemake(tmp_path, "--dry-run", "--configfile", "mine.yaml", fails=True)
    assert message in printed and "Traceback" not in printed


def test_a_copy_that_is_put_back_stays_distrusted_after_a_partial_run(snakemake, tmp_path):
    def run(name, *args):
        target = f"results/liver/{name}"
        return ran(snakemake(tmp_path, "--cores", "1", "--no-hooks", target, *args))

    run("split-0/split.npz")
    shutil.copytree(tmp_path / "results", tmp_path / "kept")
    run("split-0/split.npz", "--config", "split_seed=1")
    shutil.copytree(tmp_path / "kept", tmp_path / "results", dirs_exist_ok=True)
    run("table.parquet", "--config", "split_seed=1")
    assert "split" in run("split-0/split.npz", "--dry-run", "--config", "split_seed=1")


def test_on_a_users_table_new_rows_are_read_under_an_old_date(snakemake, tmp_path):
    file = tmp_path / "run{1}.csv"
    rows = "".join(f"{i % 7},{i % 11},{i % 4 > 0}\n" for i in range(60))
    file.write_text(f"a,b,ok\n{rows}?,?,\n")
    table = "{path: 'run{1}.csv', label: ok, target: true, n_outliers: 1e2}"
    args = ["results/pump/table.parquet", "--config", f"tables={{pump: {table}}}"]
    args += ["datasets=[pump]", "--cores", "1"]
    assert "nothing but gaps" in snakemake(tmp_path, *args)
    assert not ran(snakemake(tmp_path, *args, "--dry-run"))
    file.write_text(file.read_text().replace("6,", "5,"))
    os.utime(file, (0, 0))
    assert ran(snakemake(tmp_path, *args, "--dry-run")) == {"read_table"}


@pytest.mark.parametrize(
    ("args", "notebooks"),
    [
        ([], {"report", "supplement", "replication"}),
        (["--config", "reading=closest", "splits=1"], {"results", "controls", "reading"}),
    ],
)
def test_only_the_default_study_gets_the_article(snakemake, tmp_path, args, notebooks):
    printed = snakemake(tmp_path, "--dry-run", "all", "replication", *args)
    assert set(re.findall(r"notebooks/(\w+)\.ipynb", printed)) == notebooks
    assert not (tmp_path / "results").exists()


def test_the_manuals_graph_is_snakemakes_own(snakemake, tmp_path):
    """Among the rules that it shows, without the arrows that a longer path implies."""
    dot = snakemake(tmp_path, "--rulegraph", "--config", "splits=1")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    arrows = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot)}
    [graph] = re.findall(r"```mermaid(.*?)```", (ROOT / "docs/workflow.md").read_text(), re.S)
    drawn = set(re.findall(r"(\w+) --> (\w+)", graph))
    shown = {rule for arrow in drawn for rule in arrow}

    @cache
    def after(rule):
        following = {b for a, b in arrows if a == rule}
        return following.union(*map(after, following))

    paths = {(a, b) for a in shown for b in after(a) & shown}
    implied = {(a, c) for a, b in paths for c in after(b)}
    assert {"train_gp", "judge_claims", "render"} <= shown and drawn == paths - implied


def test_every_rule_says_what_it_does(snakemake, tmp_path):
    lines = snakemake(tmp_path, "--list-rules").splitlines()
    rules = [line for line in lines if re.match(r"[a-z_]+\b", line) and "profile" not in line]
    assert len(rules) > 30 and [line for line in rules if not re.search(r" \(\w.*\.\)", line)] == []


def test_config_schema_and_estimator_agree():
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    schema = yaml.safe_load((ROOT / "workflow/schemas/config.schema.yaml").read_text())
    assert config["gp"].items() <= OneClassGP().get_params().items()
    assert schema["$defs"]["gp"]["properties"]["reading"]["items"]["enum"] == list(Reading._fields)
    manual = (ROOT / "config/README.md").read_text()
    keys = [*schema["properties"], *schema["$defs"]["table"]["properties"]]
    assert [key for key in keys if f"`{key}" not in manual] == []
