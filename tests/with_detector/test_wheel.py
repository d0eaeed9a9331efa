"""A user's own table, through an installed wheel, in a folder outside the checkout."""

import html
import os
import re
import shutil
import site
import subprocess
import sys
import venv

import numpy as np
import pandas as pd
import pytest

from ocgp import __version__, load
from ocgp.study.encoding import Encoding
from ocgp.study.jobs.pages import execute, to_markdown
from tests.conftest import ROOT, examples, python
from tests.workflow.preloaded import preloaded
from tests.workflow.running import compile_once

NAMES = ["a'); import os #", "<b>x</b>", "$x_$"]
PUMP = "results/quick/pump"
CONFIG = """
datasets: [pump]
tables:
  pump: {path: pump.csv, label: status, target: [ok], drop: [serial], n_outliers: 500}
seeds: 2
fair:
  baselines:
    lof: {estimator: sklearn.neighbors.LocalOutlierFactor, label: <u>Mine</u>}
"""


@pytest.fixture(scope="module")
def ocgp(tmp_path_factory):
    """Runs the wheel's command, with its environment off PATH."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True)  # The wheel is built from the source archive.
    venv.create(folder / "env")
    # The dependencies are borrowed from this environment; its editable ocgp is not.
    [packages] = folder.glob("env/lib/*/site-packages")
    pip = [sys.executable, "-m", "pip", "--python", folder / "env/bin/python"]
    subprocess.run([*pip, "install", "--no-deps", *folder.glob("*.whl")], check=True)
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    compile_once()
    for sources in (ROOT / "src", ROOT / "detector/src"):
        for kernel in sources.rglob("*.nbc"):  # Compiling them again would take a minute.
            copy = packages / kernel.relative_to(sources)
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(kernel.read_bytes())

    def run(*args, cwd=folder, plain=False, **more):
        env = os.environ | {"PATH": os.defpath, "JUPYTER_PATH": f"{sys.prefix}/share/jupyter"}
        env |= more
        command = [folder / "env/bin/ocgp", *args]
        if not plain:
            command.insert(0, quick_python)
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-5000:]
        return done.stdout + done.stderr

    with preloaded(folder / "env/bin/python", folder / "preloaded") as quick_python:
        yield run


def test_help_and_version(ocgp):
    assert ocgp("--version", plain=True) == f"ocgp {__version__}\n"
    assert "study" in ocgp("--help") and "Snakemake" in ocgp("study", "--help")


def test_the_four_commands_need_no_study(ocgp, tmp_path, X):
    X.to_csv(tmp_path / "normal.csv", index=False)
    X.assign(total=X["total"].mask(X.index == 6, 60)).to_csv(tmp_path / "new.csv", index=False)
    commands = {
        "fit normal.csv -o model.json": "Learnt from 120 rows",
        "score model.json new.csv -o scored.html": "Wrote scored.html",
        "check new.csv": "7  total is 60",
        "check new.csv -o page.html": "Wrote page.html",
        "rules model.json": "total",
    }
    for command, expected in commands.items():
        printed = ocgp(*command.split(), cwd=tmp_path, plain=True, PYTHONPROFILEIMPORTTIME="1")
        assert expected in printed and " wrongcells.tables.text" in printed
        assert not re.search(r"\| +(snakemake|jupyter|ipykernel|nbconvert|matplotlib)", printed)
    assert "total is 60" in (tmp_path / "page.html").read_text()


def test_the_papers_study_is_in_the_wheel(ocgp, tmp_path):
    for name in ("default", "slurm"):  # Snakemake would take these for its profiles.
        (tmp_path / name).mkdir()
    plan = ocgp("study", "--dry-run", cwd=tmp_path)
    assert "_workflow/data/heart.csv" in plan and str(ROOT / "src") not in plan


@pytest.fixture(scope="module")
def pump():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(1, 3, (240, 3)), columns=NAMES)
    table["status"] = ["ok", "OK ", "ok", "worn"] * 60
    table[NAMES[2]] = table[NAMES[0]] + table[NAMES[1]] + 2 * (table["status"] == "worn")
    table["<i>row</i>"] = range(240)
    return table.assign(valve=rng.choice(["open", "shut"], 240), idle=0, serial="s")


@pytest.fixture(scope="module")
def studied(ocgp, pump, tmp_path_factory):
    """The folder in which the study ran on the pump."""
    folder = tmp_path_factory.mktemp("study")
    pump.to_csv(folder / "pump.csv", sep=";", index=False)
    (folder / "pump.yaml").write_text(CONFIG)
    configs = ["--configfile", "config/quick.yaml", "--configfile", "pump.yaml"]
    assert "'<i>row</i>' looks like an id" in ocgp("study", "--cores", "2", *configs, cwd=folder)
    return folder


def test_two_config_files_may_share_one_flag(ocgp, studied):
    plan = ocgp("study", "--dry-run", "--configfile", "config/quick.yaml", "pump.yaml", cwd=studied)
    assert "Nothing to be done" in plan


def test_the_page_opens_with_the_answer_and_marks_what_used_test_labels(studied):
    assert not list(studied.glob("results/quick/*.html"))
    assert not (studied / "results/quick/tables").exists()
    prose = html.unescape((studied / PUMP / "report.md").read_text())
    _, answer, *_, chosen, last = prose.split("\n## ")
    assert not any(word in prose for word in ("Liver", "Breast"))

    fair = pd.read_csv(studied / PUMP / "fair.csv").groupby("method")["auroc"].mean()
    assert f"an AUROC of {fair.max():.2f}" in answer
    gap = fair["gp"] - fair.drop(["gp", "gp_companion", "pooled_gp"]).max()
    verdict = rf"Paper's GP \(default\) is clearly worse than .* the difference is −{-gap:.3f}"
    assert re.search(verdict, answer)
    assert "60 blocks, or rounds, where the paper has 2,000" in answer
    assert chosen.startswith("Chosen on test labels") and "| Accepting every row | 75.0 |" in chosen
    assert last.endswith(f"```python\n{(studied / PUMP / 'fit.py').read_text()}```\n")


@pytest.mark.parametrize(
    ("answer", "opening"),
    [("too few rows", "The rows are too few to tell"), ("guessing", "No method is clearly above")],
)
def test_a_page_without_an_answer_names_no_best_method(studied, tmp_path, answer, opening):
    shutil.copytree(studied / PUMP, tmp_path, dirs_exist_ok=True)
    path = tmp_path / "tables/answer.csv"
    pd.read_csv(path).assign(answer=answer).to_csv(path, index=False)
    settings = {"NOTEBOOKS": str(ROOT / "notebooks"), "RESULTS": ".", "PAGE": "report"}
    prose = to_markdown(execute(ROOT / "notebooks/table.ipynb", tmp_path, **settings))
    assert f"## The answer\n\n**{opening}" in prose and "no reason to trust it" in prose
    assert not any(words in prose for words in ("is best", "tie for best", "rival"))


def test_a_users_words_are_on_the_page_as_text(studied, pump):
    page = (studied / PUMP / "report.html").read_text()
    assert not any(tag in page for tag in ("<b>x", "<i>row", "<u>Mine"))
    explained = pd.read_csv(studied / PUMP / "explained.csv")
    assert (pump["status"][explained["row"] - 1] == "worn").all()
    programs = pd.read_csv(studied / PUMP / "tables/readable_programs.csv")
    for words in (
        "'<i>row</i>' looks like an id",
        "<u>Mine</u>",
        "<code>idle</code> (always 0)",
        explained["reason"][0].strip(),
        programs["formula"][0].strip(),
    ):
        assert words in html.unescape(page)


def test_the_pages_closing_lines_run(studied):
    [lines] = examples(studied / PUMP / "report.md")
    check = "print((score(table[table['status'] == 'worn']) < 0).mean() > 0.5)"
    assert python(lines + check, cwd=studied).endswith(" of 240 rows are rejected\nTrue\n")


def test_its_models_judge_new_rows(ocgp, studied, pump, monkeypatch, capsys):
    stuck = pump.assign(valve="stuck")
    stuck.to_csv(studied / "new.csv")
    assert "Flagged 240 of 240" in ocgp("score", f"{PUMP}/model.json", "new.csv", cwd=studied)

    encode = Encoding.load(studied / PUMP / "split-0/encoding.json").apply
    model = load(studied / PUMP / "split-0/models/seed-0.json")
    assert model.votes(encode(pump)).any()
    assert not model.votes(encode(stuck)).any()

    monkeypatch.chdir(studied)
    [example] = (code for code in examples("docs/extending.md") if "Encoding" in code)
    exec(example.replace("results/pump", PUMP), {})
    assert "valve=" in capsys.readouterr().out
