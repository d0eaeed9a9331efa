"""The workflow, on a copy of the checkout, with one data set at the quick size."""

import os
import re
import shutil
import signal
import subprocess
import time
import zipfile
from contextlib import contextmanager

import pandas as pd
import pytest
import yaml

from helpers.words import number
from ocgp import load
from ocgp.study.jobs.pages import execute, to_markdown
from ocgp.study.judging.verdicts import VERDICTS
from tests.conftest import ROOT
from tests.workflow.running import QUICK, command, compile_once, contents, ran

LIVER = ["--configfile", QUICK, "--config", "datasets=[liver]", "variants={scaled: null}"]
LIVER += ["fair={relabelled: []}", "test_sets=20", "controls={shuffles: 10}"]
FITS = {"train_gp", "run_experiment"}
POINTS = "results/quick/liver/operating_points.csv"


@pytest.fixture(scope="module")
def study(snakemake, tmp_path_factory):
    """The folder, and a function that runs Snakemake there on the folder's own sources."""
    compile_once()
    root = tmp_path_factory.mktemp("study") / "my checkout"
    unfinished = shutil.ignore_patterns("*.partial", "*.pyc*")  # Other tests may be writing these.
    folders = "src workflow config data notebooks profiles detector/src detector/benchmarks"
    for name in [*folders.split(), "docs/multiverse", "docs/adbench"]:
        shutil.copytree(ROOT / name, root / name, ignore=unfinished)
    for name in ("Snakefile", "requirements.lock"):
        shutil.copy(ROOT / name, root)

    def run(*args, **options):
        paths = os.pathsep.join([str(root / "src"), str(root / "detector/src")])
        options |= {"root": root, "PYTHONPATH": paths}
        return snakemake(root, *LIVER, *args, **options)

    (root / "matplotlibrc").write_text("text.usetex: True\nfont.size: 99\n")
    pages = ["docs", "replication", "results/quick/readings/closest/replication.html"]
    run("--cores", "2", *pages, MATPLOTLIBRC=str(root))  # The study, published into the copy.
    return root, run


def planned(run, *config):
    return ran(run(*config, "--dry-run"))


def test_the_tables_keep_their_contract(study):
    results = study[0] / "results/quick"
    tables = {path.stem: pd.read_csv(path) for path in results.glob("tables/*.csv")}
    for name, columns in {
        "splits": "dataset features train_targets outliers test_targets test_others",
        "operating_points": "dataset method seed setting dr fpr accuracy",
        "gp_runs": "dataset seed participants seconds",
        "claims": "id claim paper ours verdict share null_share",
        "equal_looks": "dataset split method looks accuracy",
        "fair": "dataset method split auroc balanced_accuracy dr fpr",
        "validated": "dataset split method accuracy",
        "programs": "dataset split seed formula low high dr fpr",
        "bands": "reading dataset band runs evolved auroc low high",
        "leads": "reading dataset selection rival mean low high outcome",
        "evolution": "dataset seed block front coverage overlap length",
    }.items():
        assert set(columns.split()) <= set(tables[name])
    points = tables["operating_points"]
    claims = tables["claims"]
    assert set(points["method"]) == {"gp", "ocsvm", "nusvm", "wocsvm"}
    assert points["accuracy"].to_numpy() == pytest.approx(
        (36 * points["dr"] + 50 * (1 - points["fpr"])) / 86
    )
    assert claims["id"].is_unique and set(claims["verdict"]) <= set(VERDICTS)
    auroc = tables["fair"].query("split == 0").set_index("method")["auroc"]
    assert {"iforest", "pooled_gp"} <= set(auroc.index)
    as_run = tables["bands"].query("band == 'own' and runs == 1 and evolved")
    assert list(as_run["auroc"]) == pytest.approx(list(auroc[["gp", "gp_companion"]]), abs=1e-5)
    model = load(results / "liver/split-0/models/seed-3.json")
    assert len(model.programs_) == tables["gp_runs"]["participants"][3]
    assert len(model.programs_) == (tables["programs"]["seed"] == 3).sum()
    assert yaml.safe_load((results / "config.yaml").read_text())["datasets"] == ["liver"]
    assert "numba==" in (results / "versions.txt").read_text()
    timings = tables["timings"].set_index("rule")
    assert timings.loc["train_gp", "jobs"] == 2
    assert timings.loc["train_gp", "processor_seconds"] > 0


def test_the_pages_are_self_contained_and_only_describe_this_run(study):
    results = study[0] / "results/quick"
    for name in ("report.html", "supplement.html"):
        page = (results / name).read_text()
        assert page.count('src="data:image/png') == len(re.findall('<img alt="\\w', page)) > 0
        prose = re.sub('"data:[^"]*"|<details>.*?</details>', "", page)
        assert not re.search(r"<script|import |\bnan\b|Abstract", prose) and "<details>" in page
        for words in ("are for Liver", "has 1 split", "4 runs of 60 blocks", "no diagnosis"):
            assert words in prose
    best = pd.read_csv(results / "tables/test_sets.csv")["table5_gp"].mean()
    published = (study[0] / "docs/report/README.md").read_text()
    assert re.search(rf"\| 72.1 \|\n.*this run \| {100 * best:.1f} <small>", published)
    for picture in re.findall(r"!\[.*\]\((.*)\)", published):
        assert (study[0] / "docs/report" / picture).exists()


def test_the_executed_notebook_runs_again_from_its_folder(study, tmp_path):
    results = shutil.copytree(study[0] / "results/quick", tmp_path / "copy")
    page = (results / "replication.md").read_text()
    assert (results / "replication.ipynb").read_text().count('"image/png": "') == 2
    assert to_markdown(execute(results / "replication.ipynb", results)) == page


def test_another_readings_page_trains_nothing_and_shows_default_beside_it(study):
    results = study[0] / "results/quick"
    assert len(list(results.rglob("train_gp-*.log"))) == 2  # The study's own, one for each reading.
    changes = pd.read_csv(results / "readings/closest/tables/against_default.csv")
    [change] = changes.query("measure == 'auroc' and against == 'default'")["mean"]
    auroc = (
        pd.read_csv(results / "tables/fair.csv").query("split == 0").set_index("method")["auroc"]
    )
    assert change == pytest.approx(auroc["gp_companion"] - auroc["gp"], abs=1e-5)
    page = (results / "readings/closest/replication.md").read_text()
    assert number(change, "+.2f") in page and f"{auroc['gp']:.2f}" in page
    assert "| The FPR filter | 0.5 | 0.1 |" in page and "computes on features scaled" in page


def test_a_users_table_changes_none_of_the_papers_files(study):
    root, run = study
    rows = "".join(f"{i % 7},{i % 11},{i % 4 > 0}\n" for i in range(60))
    (root / "pump.csv").write_text(f"a,b,ok\n{rows}")
    table = "tables={pump: {path: pump.csv, label: ok, target: true}}"
    printed = run("datasets=[liver, pump]", table, "--dry-run")
    outputs = ", ".join(re.findall(r"^ +output: (.*)", printed, re.M)).split(", ")
    assert "results/quick/pump/report.html" in outputs
    assert [path for path in outputs if not path.startswith("results/quick/pump/")] == []


def test_snakemakes_own_report_holds_the_figures_and_tables(study, tmp_path):
    study[1]("--report", str(tmp_path / "all.zip"))
    names = {os.path.basename(name) for name in zipfile.ZipFile(tmp_path / "all.zip").namelist()}
    assert {"claims.csv", "fair.csv", "validated.csv", "roc_points.png"} <= names


def test_the_multiverse_gets_its_tables_and_a_page(study):
    root, run = study
    size = "multiverse={replicas: 3}"
    try:
        run(size, "--cores", "2", "multiverse")
        page = (root / "results/quick/multiverse/report.md").read_text()
        shares = pd.read_csv(
            root / "results/quick/multiverse/tables/robustness.csv", index_col="id"
        )
        share = shares.loc["gp_against_nusvm_liver", "share"]
        assert (
            f"beats the binary SVM on Liver | {share:.0%} <" in page and "nan" not in page.split()
        )
        # `verify` takes in a local multiverse only at the config's size.
        assert "judge_multiverse" not in ran(run("--dry-run", "verify"))
        assert "judge_multiverse" in ran(run(size, "--forceall", "--dry-run", "verify"))
    finally:
        shutil.rmtree(root / "results/quick/multiverse", ignore_errors=True)


def test_verify_compares_on_every_call_and_fails_on_a_difference(study):
    root, run = study
    printed = run("--cores", "1", "verify")
    assert re.search(r"made again +8 +0\n.*\n.*\n\nVERIFIED: .*\n$", printed)
    equal = set(re.findall(r"report/(\S+): equal", printed))
    assert {"claims", "closest/all_points", "shapes", "programs"} <= equal
    published = root / "docs/report/tables/splits.csv"
    published.write_text(published.read_text().replace("109", "110"))
    printed = run("--cores", "1", "--no-hooks", "verify_replication", fails=True)
    assert ran(printed) == {"verify_replication"} and "bands" not in printed
    assert re.search(r"splits: different.*\n.*train_targets\n.*,109,.*\n.*,110,", printed)
    assert re.search(r"tables +\d+ +1\n(.*\n){2}NOT VERIFIED. Every verdict.*\n.*\n$", printed)
    assert "Error" not in printed and "Traceback" not in printed


@contextmanager
def edited(*paths, change=lambda text: text + "\n", keep_date=False):
    """Change some files for a while."""
    originals = {path: (path.read_text(), path.stat()) for path in paths}
    try:
        for path, (text, was) in originals.items():
            path.write_text(change(text))
            if keep_date:
                os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))
        yield
    finally:
        for path, (text, _) in originals.items():
            path.write_text(text)


def test_an_edit_to_the_engine_refits_and_is_named(study):
    with edited(study[0] / "src/ocgp/engine/regions.py"):
        printed = study[1]("--dry-run")
    assert {*FITS, "compare_fairly", "render"} <= ran(printed) and "fit_svms" not in ran(printed)
    assert re.search(r"reason: .*Updated input files: src/ocgp/engine/regions.py", printed)


def test_a_new_date_or_an_edit_to_the_detector_a_label_or_a_notebook_refits_nothing(study):
    for name in ("data/liver.csv", "workflow/scripts/train_gp.py", "src/ocgp/engine/regions.py"):
        (study[0] / name).touch()
    files = ["detector/src/wrongcells/detector.py", "detector/src/wrongcells/tables/workbook.py"]
    files += ["src/ocgp/study/names.py", "notebooks/helpers/style.py", "notebooks/results.ipynb"]
    with edited(*(study[0] / file for file in files)):
        rules = planned(study[1])
    assert rules == {"judge_claims", "add_up_times", "list_checksums", "render", "all"}


def test_new_data_of_the_same_size_and_date_is_read(study):
    file = study[0] / "data/liver.csv"
    with edited(file, change=lambda text: text.replace("85", "86"), keep_date=True):
        assert FITS | {"fetch", "fit_svms"} <= planned(study[1])


def test_a_new_commit_renews_only_the_record_and_the_pages(study):
    root, run = study
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org"]
    subprocess.run([*git, "init"], cwd=root, check=True)
    subprocess.run([*git, "commit", "--allow-empty", "--no-gpg-sign", "-ma"], cwd=root, check=True)
    try:
        assert planned(run) == {"save_record", "list_checksums", "render", "all"}
    finally:
        shutil.rmtree(root / ".git")


def test_another_fpr_filter_refits_no_run_of_the_papers_experiment(study):
    rules = planned(study[1], "gp={max_fpr: 5e-2}")
    assert {"sweep_votes", "compare_fairly"} <= rules and "train_gp" not in rules


def test_two_settings_that_swap_their_values_rerun(study):
    assert "judge_claims" in planned(study[1], "test_sets=10", "controls={shuffles: 20}")


def test_another_version_of_a_package_reruns_what_uses_it(study):
    folder = study[0] / "src/llvmlite-99.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text("Name: llvmlite\nVersion: 99\n")
    try:
        assert planned(study[1]) >= FITS
    finally:
        shutil.rmtree(folder)


def test_results_are_not_trusted_without_snakemakes_notes(study, tmp_path):
    root, run = study
    shutil.copytree(root / "results", tmp_path / "results")
    rules = planned(run, "--directory", str(tmp_path))
    assert FITS | {"fetch", "fit_svms", "compare_weightings", "render"} <= rules


def test_a_killed_run_on_one_core_in_other_batches_gives_the_same_bytes(snakemake, study, tmp_path):
    args = [*LIVER, "seeds_per_job=3", "--cores", "1", POINTS]
    writing = tmp_path / "results/quick/logs/liver/split-0"
    with subprocess.Popen(
        command(*args), cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL
    ) as run:
        while run.poll() is None and not list(writing.glob("train_gp-*")):
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGKILL)
    archives = tmp_path / "results/quick/liver/split-0/archives"
    archives.mkdir(exist_ok=True)
    killed = next(writing.glob("train_gp-*")).stem.replace("train_gp", "seeds")
    (archives / f"{killed}.pickle").write_text("half written")
    snakemake(tmp_path, "--unlock", *args)
    assert "fetch" not in ran(snakemake(tmp_path, *args))
    resumed = contents(tmp_path / "results/quick")
    whole = contents(study[0] / "results/quick")
    assert len(resumed) > 12 and resumed == {path: whole[path] for path in resumed}


def stages():
    """By rule, the target and the flags of the manual's command, at the quick size."""
    manual = (ROOT / "docs/workflow.md").read_text()
    manual = manual.replace("results/", "results/quick/").replace("{0..3}", "0")
    rows = re.findall(r"^\|.*\| `(\w+)` \| `snakemake --cores 2 (\S+) (.*)` \|$", manual, re.M)
    return {rule: (target, flags) for rule, target, flags in rows}


def test_each_of_the_manuals_commands_plans_its_stage(study):
    commands = stages()
    assert {"split", "train_gp", "fit_svms", "judge_claims", "render"} <= commands.keys()
    assert commands.pop("train_gp") == (commands["sweep_votes"][0], "--forcerun train_gp")
    targets = [target for target, _ in commands.values()]
    printed = study[1]("--dry-run", *targets, "--force", "--forcerun", "train_gp")
    assert "train_gp" in ran(printed)
    jobs = re.findall(r"^(?:local)?rule (\w+):\n.*\n +output: (.*)", printed, re.M)
    makers = {path: rule for rule, outputs in jobs for path in outputs.split(", ")}
    for rule, (target, flags) in commands.items():
        assert (makers[target], flags) == (rule, "--force")


# The last two tests change the study's results.


def test_a_baseline_leads_the_page_and_refits_no_run_of_the_papers_experiment(study):
    root, run = study
    results = root / "results/quick"
    before = pd.read_csv(results / "tables/fair.csv")
    (root / "src/mine.py").write_text("from sklearn.svm import OneClassSVM as Detector\n")
    mine = "fair={relabelled: [], baselines: {mine: {estimator: mine.Detector}}}"
    assert not FITS & ran(run(mine, "--cores", "2", "results/quick/report.html"))
    fair = pd.read_csv(results / "tables/fair.csv")
    assert fair.query("method != 'mine'").to_csv(index=False) == before.to_csv(index=False)

    page = (results / "report.md").read_text()
    head, _, first, *_ = (line for line in page.splitlines() if line.startswith("|"))
    assert head.endswith("| Minus GP, default | Minus GP, closest | Minus Pooled GP |")
    auroc = fair.groupby("method")["auroc"].mean()
    gaps = [number(auroc["mine"] - auroc[gp], "+.2f") for gp in ("gp", "gp_companion", "pooled_gp")]
    assert re.findall(r"\| ([^ &]+)", first) == ["mine", number(auroc["mine"]), *gaps]

    with edited(root / "src/mine.py"):
        rules = planned(run, mine)
    assert "compare_fairly" in rules and not FITS & rules


def test_the_later_stages_give_the_same_bytes_again(study):
    """The killed run holds the earlier ones to that, and the baseline the fair comparison."""
    root, run = study
    before = contents(root / "results/quick")
    later = {"run_experiment", "vary_bands", "judge_claims"}
    targets = [stages()[rule][0] for rule in later]
    assert ran(run("--cores", "2", *targets, "--force")) == later
    assert contents(root / "results/quick") == before
