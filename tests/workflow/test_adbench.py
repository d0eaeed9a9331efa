"""The detector benchmark, on small sets made here."""

import numpy as np
import pandas as pd
import pytest

from helpers.ranking import critical_difference
from tests.workflow.running import snakemake


def test_the_critical_difference_is_demsars():
    assert critical_difference(4, 14) == pytest.approx(1.25, abs=0.005)


def test_a_folder_of_sets_runs_to_a_page(tmp_path):
    y = np.arange(220) >= 200
    X = np.random.default_rng(0).normal(size=(220, 3)) + 6 * y[:, None]
    np.savez(tmp_path / "toy.npz", X=X, y=y.astype(int))
    (tmp_path / "c.yaml").write_text("{adbench: {sets: [toy], seeds: 1}, gp: {n_blocks: 30}}")
    snakemake(
        tmp_path, "--cores", "2", "adbench", "--configfile", "c.yaml", "--config", "adbench_dir=."
    )
    runs = pd.read_csv(tmp_path / "results/adbench/tables/adbench.csv").set_index("method")
    auroc = runs.loc[["formula", "knn", "lof", "iforest", "ocsvm", "wocsvm", "gp"], "auroc"]
    assert auroc.drop("gp").min() > 0.9 and auroc["gp"] > 0.5  # The GP has only 30 blocks.
    page = (tmp_path / "results/adbench/report.html").read_text()
    assert page.count('src="data:image/png') == 2 and "toy" in page


def test_a_download_with_the_wrong_checksum_is_refused(tmp_path, server):
    server.reply, target = (200, b"<html>", 6), "results/adbench/data/45_wine.npz"
    (tmp_path / "c.yaml").write_text(f"adbench: {{url: '{server.url}'}}")
    printed = snakemake(tmp_path, "--cores", "1", target, "--configfile", "c.yaml", fails=True)
    assert "45_wine.npz" in printed and "SHA256" in printed and not (tmp_path / target).exists()
