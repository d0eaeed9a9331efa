"""The controls of a study as tables, and as the rows that their figures take."""

import pandas as pd
from IPython.display import Markdown

from helpers.outcomes import difference
from helpers.tables import Run
from helpers.words import interval, name, table, text
from ocgp.study.jobs.config import variants
from ocgp.study.judging.outcomes import by_interval
from ocgp.study.judging.stats import estimate

LEADS = {
    ("best_case", "ocsvm"): "Best case, one-class SVM",
    ("best_case", "nusvm"): "Best case, binary SVM",
    ("one_run", "ocsvm"): "One run, one-class SVM",
    ("few_looks", "ocsvm"): "Few looks, one-class SVM",
    ("many_looks", "ocsvm"): "Many looks, one-class SVM",
    ("honest", "ocsvm"): "Honest, one-class SVM",
    ("honest", "nusvm"): "Honest, binary SVM",
    ("honest", "iforest"): "Honest, Isolation Forest",
    ("honest", "no_programs"): "Honest, distance from the mean",
    ("honest", "one_column"): "Honest, one column",
}
# By what it is set against: the band, whether all runs are pooled, and their label.
BAND_CHANGES = {
    "own_band": ("Over own bands", [("0.9", False), ("0.9", True), ("both", True)]),
    "one_run": ("Over one run", [("own", True), ("0.9", True)]),
    "unevolved": ("Over no evolution", [("own", False), ("own", True), ("both", True)]),
    "ocsvm": ("Over the one-class SVM", [("own", True), ("0.9", True), ("both", True)]),
}
BANDS = {"own": "Own bands", "0.9": "Central bands of 90%", "both": "Both bands"}
CHANGE = ["dataset", "mean", "low", "high", "outcome"]


def lead(row: pd.Series) -> str:
    doubt = "?" if row["is_narrow"] else ""
    return f"**{row['outcome']}{doubt}** {interval(row, '+.0f')}"


def leads(run: Run) -> Markdown:
    found = run.read("leads")
    found["comparison"] = [LEADS[key] for key in found.set_index(["selection", "rival"]).index]
    found["reading"] = found["reading"].map(lambda reading: f"*{text(reading)}*")
    found["cell"] = found.apply(lead, axis=1)
    cells = found.pivot_table("cell", ["comparison", "reading"], "dataset", "first", sort=False)
    caption = (
        "**The GP's lead over each rival**, in points of accuracy: the mean over the test sets, "
        "with their middle 90%. It wins if it leads on three quarters of them, and loses if it "
        "trails on as many. A question mark shows a share so near three quarters that another "
        "shuffle of the rows could turn the outcome."
    )
    cells = cells.loc[list(LEADS.values())].rename_axis(["Selection, rival", "Reading"])
    return table(cells, caption, run.link("leads"))


def band_changes(run: Run, reading: str) -> Markdown:
    found = run.read("band_changes").query("evolved")
    found = found[found["reading"] == reading].set_index(["against", "band", "runs", "dataset"])
    changes = found.apply(difference, axis=1).sort_index()
    n_runs = found.index.get_level_values("runs").max()
    rows = {}
    for against, (heading, ways) in BAND_CHANGES.items():
        for band, is_pooled in ways:
            size = n_runs if is_pooled else 1
            pool = "one run" if size == 1 else f"{size} runs"
            if (against, band, size) in changes.index:  # A single run is no gain over one run.
                rows[heading, f"{BANDS[band]}, {pool}"] = changes[against, band, size]
    cells = pd.DataFrame(rows).T[found.index.unique("dataset")]
    caption = (
        f"**Paired gains in AUROC under *{text(reading)}***, with 95% intervals. Apart from the "
        "SVM, what a row is set against differs from it in one thing. ▲ is a clear gain, and ▼ a "
        "clear loss."
    )
    return table(cells, caption, run.link("band_changes"))


def summarised(values: pd.Series, overlap: float = 0) -> pd.Series:
    """The mean of some repeats, with its t interval and its outcome against 0."""
    mean, low, high, _ = estimate(values, overlap)
    return pd.Series({"mean": mean, "low": low, "high": high, "outcome": by_interval(low, high)})


def learning(run: Run) -> pd.DataFrame:
    """For `plots.learning_curves`."""
    curves = run.read("intervals").query("measure == 'auroc' and against.isna()")
    whole = curves.query("kind == 'paper' and condition == 'default'")
    short = curves.query("kind == 'learning'")
    blocks = short["condition"].str.replace(r"\D", "", regex=True).astype(int)
    parts = [whole.assign(blocks=run.config()["gp"]["n_blocks"]), short.assign(blocks=blocks)]
    planted = run.read("learning_splits").query("dataset == 'planted'")
    groups = planted.groupby(["reading", "dataset", "blocks"], sort=False)
    parts.append(groups.apply(lambda rows: summarised(rows["auroc"])).reset_index())
    return pd.concat(parts, ignore_index=True)


def variant_labels(run: Run) -> dict[str, str]:
    return {key: own.get("label", key) for key, own in variants(run.config()).items()}


def variant_changes(run: Run) -> pd.DataFrame:
    """For `plots.variant_changes`: each variant against the unchanged reading."""
    changes = run.read("intervals").query("measure == 'auroc' and kind == 'variant'")
    rows = changes.query("against == 'default'")[["condition", *CHANGE]].to_dict("records")
    runs = run.read("variants").query("dataset == 'planted'")
    planted = runs.pivot_table("auroc", "split", "variant")
    for variant in planted.columns.drop("default"):
        change = summarised((planted[variant] - planted["default"]).dropna())
        rows.append({"condition": variant, "dataset": "planted", **change})
    found = pd.DataFrame(rows, columns=["condition", *CHANGE])
    return found.assign(label=found["condition"].map(variant_labels(run)))


def neighbour_gains(run: Run) -> pd.DataFrame:
    """By data set and share of noise: the AUROC with Zhu's weights, minus that with none."""
    key = ["dataset", "noise", "overlap"]
    aurocs = run.read("noise").pivot_table("auroc", [*key, "split"], "weighting", sort=False)
    gains = (aurocs["neighbors"] - aurocs["none"]).groupby(key, sort=False)
    rows = {(dataset, level): summarised(own, overlap) for (dataset, level, overlap), own in gains}
    return pd.DataFrame(rows).T


def weighting_gains(run: Run) -> Markdown:
    gains = neighbour_gains(run)
    cells = gains.apply(difference, axis=1, style="+.3f").unstack().loc[gains.index.unique(0)]
    caption = (
        "**The AUROC that Zhu's neighbour weights add** to the plain one-class SVM, with 95% t "
        "intervals over the repeats. Where repeats share rows, these take Nadeau and Bengio's "
        "correction. ▲ is a clear gain, and ▼ a clear loss."
    )
    cells = cells.rename(index=name, columns="{:.0%} noise".format)
    return table(cells, caption, run.link("noise"))
