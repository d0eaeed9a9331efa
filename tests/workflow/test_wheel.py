"""A user's own table, through an installed wheel, in a folder outside the checkout."""

import html
import os
import re
import site
import subprocess
import sys
import venv

import numpy as np
import pandas as pd
import pytest

from ocgp import __version__, load
from ocgp.study.encoding import Encoding
from tests.conftest import ROOT, examples, python

NAMES = ["a'); import os #", "<b>x</b>", "$x_$"]
CONFIG = """
datasets: [pump]
tables:
  pump: {path: pump.csv, label: status, target: [ok], drop: [serial], n_outliers: 1000}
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
    pip = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / "env/bin/python",
        "install",
        "--no-deps",
    ]
    subprocess.run([*pip, *folder.glob("*.whl")], check=True)
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    for kernel in (ROOT / "src").rglob("*.nbc"):  # Compiling them again would take a minute.
        (copy := packages / kernel.relative_to(ROOT / "src")).parent.mkdir(exist_ok=True)
        copy.write_bytes(kernel.read_bytes())

    def run(*args, cwd=folder, **more):
        env = os.environ | {"PATH": os.defpath, "JUPYTER_PATH": f"{sys.prefix}/share/jupyter"}
        env |= more
        done = subprocess.run(
            [folder / "env/bin/ocgp", *args], cwd=cwd, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr[-5000:]
        return done.stdout + done.stderr

    return run


def test_help_and_version(ocgp):
    assert ocgp("--version") == f"ocgp {__version__}\n"
    assert "study" in ocgp("--help") and "Snakemake" in ocgp("study", "--help")


def test_the_four_commands_need_no_study(ocgp, tmp_path, X):
    X.to_csv(tmp_path / "normal.csv", index=False)
    X.assign(total=X["total"].mask(X.index == 6, 60)).to_csv(tmp_path / "new.csv", index=False)
    commands = {
        "fit normal.csv -o model.json": "Learnt from 120 rows",
        "score model.json new.csv -o page.html": "Wrote page.html",
        "check new.csv": "7  total is 60",
        "rules model.json": "total",
    }
    for command, expected in commands.items():
        printed = ocgp(*command.split(), cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
        assert expected in printed and " wrongcells.tables.text" in printed
        assert not re.search(r"\| +(snakemake|jupyter|ipykernel|nbconvert|matplotlib)", printed)


def test_the_papers_study_is_in_the_wheel(ocgp, tmp_path):
    for name in ("default", "slurm"):  # Snakemake would take these for its profiles.
        (tmp_path / name).mkdir()
    plan = ocgp("study", "--dry-run", cwd=tmp_path)
    assert "_workflow/data/heart.csv" in plan and str(ROOT / "src") not in plan


def test_an_own_table_runs_to_a_report_and_a_model(ocgp, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(1, 3, (240, 3)), columns=NAMES)
    table["status"] = ["ok", "OK ", "ok", "worn"] * 60
    table[NAMES[2]] = table[NAMES[0]] + table[NAMES[1]] + 2 * (table["status"] == "worn")
    table = table.assign(
        **{"<i>row</i>": range(240)}, valve=rng.choice(["open", "shut"], 240), serial="s"
    )
    table.to_csv(tmp_path / "pump.csv", sep=";", index=False)
    (tmp_path / "pump.yaml").write_text(CONFIG)
    printed = ocgp(
        "study", "--cores", "2", "--configfile", "config/quick.yaml", "pump.yaml", cwd=tmp_path
    )

    results = tmp_path / "results/quick"
    page = (results / "report.html").read_text()
    assert "<b>x" not in page and "<i>row" not in page
    assert "'<i>row</i>' looks like an id" in printed
    assert "'<i>row</i>' looks like an id" in html.unescape(page)
    formula = pd.read_csv(results / "tables/program_axis.csv")["formula"][0].strip()
    assert formula in html.unescape(page)
    assert re.search(r"Accepting every row</strong></td>(?s:.{1,99})<td>75.0<", page)
    prose = (results / "report.md").read_text()
    assert not any(word in prose for word in ("Liver", "Breast", "square brackets", "verdict"))
    assert set(pd.read_csv(results / "tables/fair.csv")["dataset"]) == {"pump"}

    explained = pd.read_csv(results / "pump/explained.csv")
    assert (table["status"][explained["row"] - 1] == "worn").all()
    assert explained["reason"][0].strip() in html.unescape(page)
    table.assign(valve="stuck").to_csv(tmp_path / "stuck.csv")
    assert "Flagged 240 of 240" in ocgp(
        "score", results / "pump/model.json", tmp_path / "stuck.csv"
    )

    encode = Encoding.load(results / "pump/split-0/encoding.json").apply
    model = load(results / "pump/split-0/models/seed-0.json")
    assert model.votes(encode(table)).any()
    assert not model.votes(encode(table.assign(valve="stuck"))).any()

    table.assign(valve="stuck").to_csv(tmp_path / "new.csv")
    [example] = (code for code in examples("docs/extending.md") if "Encoding" in code)
    assert "valve=" in python(example.replace("results/", "results/quick/"), cwd=tmp_path)
