"""The test of breadth, on small sets made here."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats


def test_a_folder_of_sets_runs_to_a_page_with_the_confirmation_sets_apart(snakemake, tmp_path):
    rng = np.random.default_rng(0)
    y = np.arange(220) >= 200
    for name, shift in {"45_wine": 6, "14_glass": 1, "47_yeast": 6, "19_landsat": 2}.items():
        np.savez(tmp_path / name, X=rng.normal(size=(220, 3)) + shift * y[:, None], y=y.astype(int))
    (tmp_path / "c.yaml").write_text(
        "{adbench: {sets: [45_wine, 14_glass, 47_yeast, 19_landsat], seeds: 1}, gp: {n_blocks: 30}}"
    )
    snakemake(
        tmp_path, "--cores", "2", "adbench", "--configfile", "c.yaml", "--config", "adbench_dir=."
    )
    folder = tmp_path / "results/adbench"
    aurocs = pd.read_csv(folder / "tables/adbench.csv").pivot_table("auroc", "dataset", "method")
    assert aurocs.loc["47_yeast"].drop("gp").min() > 0.9  # The GP has only 30 blocks.
    assert aurocs.loc["47_yeast", "gp"] > 0.5

    summary = pd.read_csv(folder / "tables/adbench_summary.csv").fillna({"against": ""})
    summary = summary.set_index(["sets", "method", "against"])
    confirmation = aurocs.loc[["47_yeast", "19_landsat"], "knn"]
    assert summary.loc["confirmation", "knn", ""]["mean"] == pytest.approx(confirmation.mean())
    assert summary.loc["unrelated", "knn", ""]["mean"] == confirmation["47_yeast"]
    lead = summary.loc["design", "pooled_gp", "gp"]
    design = aurocs.drop(confirmation.index)
    interval = stats.ttest_rel(design["pooled_gp"], design["gp"]).confidence_interval()
    assert (lead["low"], lead["high"]) == pytest.approx(interval)
    assert lead["wins"] == (design["pooled_gp"] > design["gp"]).sum()

    page = (folder / "report.html").read_text()
    assert 'src="data:image/png' in page and "2 design sets" in page and "yeast" in page


def test_a_download_with_the_wrong_checksum_is_refused(snakemake, tmp_path, server):
    server.reply = 200, b"<html>", 6
    target = "results/adbench/data/45_wine.npz"
    (tmp_path / "c.yaml").write_text(f"adbench: {{url: '{server.url}'}}")
    printed = snakemake(tmp_path, "--cores", "1", target, "--configfile", "c.yaml", fails=True)
    assert "45_wine.npz" in printed and "SHA256" in printed and not (tmp_path / target).exists()
