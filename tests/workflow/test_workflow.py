"""The workflow, on a copy of the checkout, with one data set at the quick size."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pandas as pd
import pytest
import yaml

from ocgp import OneClassGP, load
from ocgp.engine.settings import Reading
from ocgp.study.jobs.stamp import stamp
from ocgp.study.judging.verdicts import VERDICTS
from tests.conftest import ROOT
from tests.workflow.running import QUICK, command, contents, snakemake

SETTINGS = ["--configfile", QUICK, "--config", "datasets=[liver]", "splits=2"]
SETTINGS += ["fair={baselines: {mine: {estimator: my_detector.Mine}}}"]
MINE = "from sklearn.svm import OneClassSVM as Mine\n"
FITS = {"train_gp", "train_further_gp"}
READER_AND_EXPORT = [
    f"src/ocgp/{name}.py" for name in ("tables/layout", "study/data/labelled", "gp/export")
]
POINTS = "results/quick/liver/operating_points.csv"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The folder, and a function that runs Snakemake there on the folder's own sources."""
    root = tmp_path_factory.mktemp("study") / "my checkout"
    unfinished = shutil.ignore_patterns("*.partial", "*.pyc*")  # Other tests may be writing these.
    for name in ("src", "workflow", "config", "data", "notebooks", "profiles", "docs/multiverse"):
        shutil.copytree(ROOT / name, root / name, ignore=unfinished)
    shutil.copy(ROOT / "Snakefile", root)
    (root / "src/my_detector.py").write_text(MINE)
    (environment := root.with_name("my env")).symlink_to(sys.prefix)
    python = environment / os.path.relpath(sys.executable, sys.prefix)

    def run(*args, **options):
        options |= {"root": root, "python": python, "PYTHONPATH": str(root / "src")}
        return snakemake(root, *SETTINGS, *args, **options)

    run("--cores", "2", "docs")  # The whole study, published into the copy.
    return root, run


def ran(printed):
    return set(re.findall(r"^(?:local)?rule (\w+):", printed, re.MULTILINE))


def planned(run, *config):
    return ran(run(*config, "--dry-run"))


def test_the_tables_keep_their_contract(study):
    results = study[0] / "results/quick"
    for name, columns in {
        "splits": "dataset features train_targets outliers test_targets test_others",
        "operating_points": "dataset method seed setting dr fpr accuracy",
        "gp_runs": "dataset seed participants seconds",
        "claims": "id claim paper ours verdict",
        "equal_looks": "dataset split method looks accuracy",
        "fair": "dataset method split auroc balanced_accuracy dr fpr",
    }.items():
        assert set(columns.split()) <= set(pd.read_csv(results / f"tables/{name}.csv"))
    points, claims = (
        pd.read_csv(results / f"tables/{n}.csv") for n in ("operating_points", "claims")
    )
    assert set(points["method"]) == {"gp", "ocsvm", "nusvm", "wocsvm"}
    assert points["accuracy"].to_numpy() == pytest.approx(
        (36 * points["dr"] + 50 * (1 - points["fpr"])) / 86
    )
    assert claims["id"].is_unique and set(claims["verdict"]) <= set(VERDICTS)
    participants = pd.read_csv(results / "tables/gp_runs.csv")["participants"]
    assert len(load(results / "liver/split-0/models/seed-3.json").programs_) == participants[3]
    assert yaml.safe_load((results / "config.yaml").read_text())["datasets"] == ["liver"]
    assert "numba==" in (results / "versions.txt").read_text()
    timings = pd.read_csv(results / "tables/timings.csv", index_col="rule")
    assert timings.loc["fit_svms", "jobs"] == 5 and (timings["processor_seconds"] > 0).all()


def test_the_pages_are_self_contained_and_describe_this_run(study):
    results = study[0] / "results/quick"
    pages = {name: (results / name).read_text() for name in ("report.html", "supplement.html")}
    for name, page in pages.items():
        assert page.count('src="data:image/png') == len(re.findall('<img alt="\\w', page)) > 0
        assert not re.search(r"<script|import |\bnan\b", re.sub('"data:[^"]*"', "", page))
        for target, place in re.findall('href="([^"#]*)#?([^"]*)"', page):
            assert f'id="{place}' in pages[target or name]
        assert "only a trial" in page and "4 seeds of 60 blocks" in page
    report, supplement = pages.values()
    points = pd.read_csv(results / "tables/all_points.csv").query("method == 'gp'")
    best = 100 * points.groupby("split")["accuracy"].max().mean()
    assert re.search(rf"<td>72.1</td>(?s:.*?)default</em></td>\s*<td>{best:.1f}<", report)
    assert "no diagnosis" in report and "Abstract" not in report
    for claim in pd.read_csv(results / "tables/claims.csv")["id"]:
        assert f'<a id="{claim}"></a>' in supplement
    assert "<code>train_gp</code>" in supplement
    assert "](../report/README.md" in (study[0] / "docs/supplement/README.md").read_text()


def test_the_replication_page_has_verdicts_and_nothing_of_the_full_report(study):
    study[1]("--cores", "1", "replication")
    page = (study[0] / "results/quick/replication.html").read_text()
    assert "Does the paper replicate?" in page and 'id="table5_gp_liver"' in page
    assert not any(word in page for word in ("Isolation Forest", "<em>closest", ".html"))
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall('id="(.*?)"', page))


def test_a_local_multiverse_gets_a_page_and_renews_the_report(study):
    root, run = study
    published = shutil.copytree(root / "docs/multiverse", root / "published")
    try:
        run("--cores", "2", "docs/multiverse")
        page = (root / "results/quick/multiverse/report.html").read_text()
        shares = pd.read_csv(root / "docs/multiverse/tables/robustness.csv", index_col="id")
        share = shares.loc["gp_against_nusvm_liver", "share"]
        assert f"beats the binary SVM on Liver</td>\n  <td>{share:.0%} <" in page
        assert not re.search(r"\bnan\b", re.sub('"data:[^"]*"', "", page))
        rules = planned(run)
        assert "render_report" in rules and not FITS & rules
        rules = planned(
            run, "gp={max_fpr: 0.2}", "--dry-run", "results/quick/multiverse/config.yaml"
        )
        assert "save_page_record" in rules and not {"run_replica", "try_changes"} & rules
    finally:
        for folder in ("results/quick/multiverse", "docs/multiverse"):
            shutil.rmtree(root / folder, ignore_errors=True)
        published.rename(root / "docs/multiverse")


def test_a_new_commit_renews_only_the_record_and_the_page(study):
    root, run = study
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org"]
    subprocess.run([*git, "init"], cwd=root, check=True)
    subprocess.run([*git, "commit", "--allow-empty", "--no-gpg-sign", "-ma"], cwd=root, check=True)
    try:
        assert planned(run) == {
            "save_record",
            "add_up_times",
            "draw_figures",
            "render_report",
            "render_supplement",
            "all",
        }
    finally:
        shutil.rmtree(root / ".git")


def test_verify_compares_on_every_call_and_fails_on_a_difference(study):
    root, run = study
    printed = run("--cores", "1", "verify")
    assert re.search(r"made again +8 +0\n.*\n.*\n\nVERIFIED: .*\n$", printed)
    assert ran(printed) == {"verify"}
    assert {"claims", "closest/all_points", "shapes"} <= set(
        re.findall(r"report/(\S+): equal", printed)
    )
    published = root / "docs/report/tables/splits.csv"
    published.write_text(published.read_text().replace("109", "110"))
    printed = run("--cores", "1", "verify", fails=True)
    assert re.search(r"splits: different.*\n.*train_targets\n.*,109,.*\n.*,110,", printed)
    assert re.search(
        r"Result tables +\d+ +1\n(.*\n){4}NOT VERIFIED. Every verdict.*\n.*\n$", printed
    )
    assert "Error" not in printed and "Traceback" not in printed


def test_the_executed_notebooks_show_the_figures_and_run_again_from_there(study, tmp_path):
    results = shutil.copytree(study[0] / "results/quick", tmp_path / "copy")
    drawn = len(list(results.glob("figures/report/*.png")))
    figures, *pages = (
        (results / f"{name}.ipynb").read_text().count('"image/png": "')
        for name in ("figures", "report", "supplement")
    )
    assert figures == sum(pages) == drawn > 0
    again = ["-m", "nbconvert", "--execute", "--to", "markdown", "--output", "again"]
    subprocess.run([sys.executable, *again, results / "report.ipynb"], check=True)
    assert "4 seeds of 60 blocks" in (results / "again.md").read_text()


@contextmanager
def edited(*paths):
    """Add a comment to some files for a while. Their dates stay as they were."""
    originals = {path: (path.read_bytes(), path.stat().st_mtime) for path in paths}
    try:
        for path, (original, date) in originals.items():
            path.write_bytes(original + b"# an edit\n")
            os.utime(path, (date, date))
        yield
    finally:
        for path, (original, date) in originals.items():
            path.write_bytes(original)
            os.utime(path, (date, date))


@pytest.mark.parametrize(
    ("files", "redraws", "refits"),
    [
        (["src/ocgp/engine/regions.py"], True, True),
        (["notebooks/helpers/style.py", *READER_AND_EXPORT], True, False),
        (["notebooks/templates/report/limits.md.j2"], False, False),
    ],
)
def test_an_edit_reruns_only_what_it_touches(study, files, redraws, refits):
    with edited(*(study[0] / file for file in files)):
        rules = planned(study[1])
    assert "render_report" in rules and "fit_svms" not in rules
    assert ("draw_figures" in rules) == redraws
    assert ("train_gp" in rules, "compare_fairly" in rules) == (refits, refits)


def test_another_fpr_filter_needs_no_refit(study):
    rules = planned(study[1], "gp={max_fpr: 5e-2}")
    assert {"sweep_votes", "compare_fairly", "trace_learning"} <= rules and not FITS & rules
    assert not planned(study[1], "gp={max_fpr: 5e-2}", "--rerun-triggers", "mtime")


def test_a_new_date_alone_reruns_nothing(study):
    for name in ("data/liver.csv", "workflow/scripts/train_gp.py", "src/ocgp/engine/regions.py"):
        (study[0] / name).touch()
    assert not planned(study[1])


def test_new_data_of_the_same_size_and_date_is_read(study):
    with edited(path := study[0] / "data/liver.csv"):
        before = path.stat()
        path.write_text(path.read_text().removesuffix("# an edit\n").replace("85", "86"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert FITS | {"fetch_liver", "fit_svms"} <= planned(study[1])


def test_an_edit_to_a_users_baseline_reruns_the_comparison_alone(study):
    with edited(study[0] / "src/my_detector.py"):
        rules = planned(study[1])
    assert "compare_fairly" in rules and not FITS & rules


@pytest.mark.parametrize(("package", "refits"), [("llvmlite", True), ("seaborn", False)])
def test_another_version_of_a_package_reruns_what_uses_it(study, package, refits):
    (folder := study[0] / f"src/{package}-99.dist-info").mkdir()
    (folder / "METADATA").write_text(f"Name: {package}\nVersion: 99\n")
    try:
        rules = planned(study[1])
    finally:
        shutil.rmtree(folder)
    assert "draw_figures" in rules and bool(FITS & rules) == refits


def test_results_are_not_trusted_without_snakemakes_notes(study, tmp_path):
    root, run = study
    shutil.copytree(root / "results", tmp_path / "results")
    rules = planned(run, "--directory", str(tmp_path))
    assert FITS | {"fetch_liver", "fit_svms", "compare_weightings", "render_report"} <= rules


def test_results_copied_over_from_another_folder_are_not_trusted(tmp_path):
    own = stamp(tmp_path / "a", tmp_path / "notes a").read_text()
    assert stamp(tmp_path / "a", tmp_path / "notes a").read_text() == own
    shutil.copy(stamp(tmp_path / "b", tmp_path / "notes b"), tmp_path / "a")
    assert stamp(tmp_path / "a", tmp_path / "notes a").read_text() != own


def test_results_moved_aside_and_back_are_not_trusted(tmp_path):
    results, notes = tmp_path / "results", tmp_path / "notes"
    first = stamp(results, notes).read_text()
    results.rename(tmp_path / "kept")
    second = stamp(results, notes).read_text()
    shutil.rmtree(results)
    (tmp_path / "kept").rename(results)
    assert stamp(results, notes).read_text() not in (first, second)


def test_the_study_runs_under_closest_and_gives_the_same_runs(study):
    root, run = study
    run("reading=closest", "splits=1", "pathvars={results: other}", "--cores", "2")
    for main, second in [
        ("results/quick", "other/readings/default"),
        ("other", "results/quick/readings/closest"),
    ]:
        a, b = (pd.read_csv(root / folder / "tables/all_points.csv") for folder in (main, second))
        pd.testing.assert_frame_equal(a.query("split == 0"), b.query("split == 0"))
    a, b = (
        pd.read_csv(root / folder / "tables/fair.csv").set_index("method")["auroc"][method].tolist()
        for folder, method in [("results/quick", "gp_companion"), ("other", "gp")]
    )
    assert a == b and "closest" in (root / "other/report.html").read_text()


def test_on_a_users_table_new_rows_are_read_under_an_old_date(study):
    root, run = study
    file = root / "run{1}.csv"
    file.write_text(
        "a,b,ok\n" + "".join(f"{i % 7},{i % 11},{i % 4 > 0}\n" for i in range(60)) + "?,?,\n"
    )
    table = "{path: 'run{1}.csv', label: ok, target: true, n_outliers: 1e2, seeds: 1}"
    config = ["datasets=[pump]", f"tables={{pump: {table}}}", "pathvars={results: own}"]
    args = [*config, "--cores", "1", "own/pump/split-0/archives/seeds-0-0.pickle"]
    assert "nothing but gaps" in run(*args)
    assert not ran(run(*args, "--dry-run"))
    file.write_text(file.read_text().replace("6,", "5,"))
    os.utime(file, (0, 0))
    assert {"read_table", "train_gp"} <= ran(run(*args, "--dry-run"))


def test_verify_takes_in_a_local_multiverse_only_at_the_full_size(study):
    root, run = study
    record = root / "results/quick/multiverse/config.yaml"
    record.parent.mkdir()
    shutil.copy(root / "results/quick/config.yaml", record)
    try:
        assert "judge_multiverse" in ran(run("--dry-run", "verify"))
        record.write_text(record.read_text().replace("replicas: 4", "replicas: 2"))
        assert ran(run("--dry-run", "verify")) == {"verify"}
    finally:
        shutil.rmtree(record.parent)


def test_a_killed_run_on_one_core_in_other_batches_gives_the_same_bytes(study, tmp_path):
    args = [*SETTINGS, "seeds_per_job=3", "--cores", "1", POINTS]
    writing = tmp_path / "results/quick/logs/liver/split-0"
    with subprocess.Popen(
        command(*args), cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL
    ) as run:
        while run.poll() is None and not list(writing.glob("train_gp-*")):
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGKILL)
    (archives := tmp_path / "results/quick/liver/split-0/archives").mkdir(exist_ok=True)
    killed = next(writing.glob("train_gp-*")).stem.replace("train_gp", "seeds")
    (archives / f"{killed}.pickle").write_text("half written")
    snakemake(tmp_path, "--unlock", *args)
    assert "fetch_liver" not in ran(snakemake(tmp_path, *args))
    resumed, whole = (contents(folder / "results/quick") for folder in (tmp_path, study[0]))
    assert len(resumed) > 12 and resumed == {path: whole[path] for path in resumed}


def test_a_misspelling_is_named_before_any_work(tmp_path):
    printed = snakemake(tmp_path, "--cores", "1", "--config", "seedz=3", fails=True)
    assert re.search("'seedz'.*Valid keys: .*seeds,", printed) and "Traceback" not in printed
    assert not (tmp_path / "results").exists()


def test_a_failed_download_stops_the_run_and_keeps_nothing(tmp_path, server):
    server.reply = 404, b"", 0
    args = ["results/liver/table.parquet", "--config", "source=uci", f"uci_url={server.url}"]
    assert re.search("bupa.data.*404", snakemake(tmp_path, "--cores", "1", *args, fails=True))
    assert not (tmp_path / args[0]).exists()


def test_config_schema_and_estimator_agree():
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    schema = yaml.safe_load((ROOT / "workflow/schemas/config.schema.yaml").read_text())
    assert config["gp"].items() <= OneClassGP().get_params().items()
    assert schema["$defs"]["gp"]["properties"]["reading"]["items"]["enum"] == list(Reading._fields)
    manual = (ROOT / "config/README.md").read_text()
    keys = [*schema["properties"], *schema["$defs"]["table"]["properties"]]
    assert [key for key in keys if f"`{key}" not in manual] == []


def test_every_job_has_resources_on_slurm():
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())["set-resources"]
    rules = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
    names = {
        *re.findall(r"^(?:use rule \w+ as|rule) (\w+)", rules, re.MULTILINE),
        "fetch_breast",
        "fetch_liver",
        "fetch_heart",
    }
    by_table = re.findall(r"^rule (\w+):\n(?: .*\n)*? +mem_mb=", rules, re.MULTILINE)
    by_table.append("train_further_gp")
    assert "split" in by_table
    assert {name: set(given) for name, given in profile.items()} == {
        n: {"runtime"} if n in by_table else {"runtime", "mem_mb"} for n in names
    }
