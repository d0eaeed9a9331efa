"""The fair comparison of a study: every method on the paper's data, without test labels."""

import pandas as pd
from IPython.display import Markdown

from helpers.outcomes import MARKS, difference, turned, where
from helpers.tables import Run
from helpers.words import count, interval, name, table, text
from ocgp.study.jobs.config import baselines, companion
from ocgp.study.names import METHODS, PAPER_SETS

GPS = ["gp", "gp_companion", "pooled_gp"]


def labels(run: Run) -> dict[str, str]:
    """What each method is called, with a user's baselines first. Markdown needs `text` on it."""
    config = run.config()
    specs = config["fair"]["baselines"]
    own = {method: specs[method].get("label", method) for method in baselines(config)}
    known = METHODS | {"gp": f"GP, {config['reading']}", "gp_companion": f"GP, {companion(config)}"}
    methods = run.read("fair_intervals")["method"].unique()
    return own | {method: known[method] for method in methods if method not in own}


def against_gps(run: Run, measure: str) -> pd.DataFrame:
    """Each method minus each GP."""
    found = run.read("fair_intervals").dropna(subset="against")
    return turned(found[found["measure"] == measure])


def alone(run: Run, measure: str) -> pd.DataFrame:
    found = run.read("fair_intervals")
    return found[found["against"].isna() & (found["measure"] == measure)]


def baseline_outcomes(run: Run) -> Markdown:
    """A list for each of the user's baselines."""
    called = labels(run)
    differences = against_gps(run, "auroc")
    differences = differences[differences["dataset"].isin(PAPER_SETS)]
    lines = []
    for method in baselines(run.config()):
        lines.append(f"\nOn the paper's data, the AUROC of **{text(called[method])}** is:\n")
        for gp in GPS:
            own = differences[(differences["method"] == method) & (differences["against"] == gp)]
            lines.append(f"- against “{text(called[gp])}”, {where(own)}.")
    return Markdown("\n".join(lines))


def aurocs(run: Run, dataset: str) -> Markdown:
    """Each method's AUROC on one problem, and its paired difference from each GP."""
    called = {method: text(label) for method, label in labels(run).items()}
    levels = alone(run, "auroc").set_index(["dataset", "method"]).loc[dataset]
    differences = against_gps(run, "auroc").set_index(["dataset", "against", "method"])
    paired = differences.apply(difference, axis=1)[dataset]
    cells = pd.DataFrame({"AUROC": levels.apply(interval, axis=1)})
    for gp in GPS:
        cells[f"Minus {called[gp]}"] = paired[gp]
    cells = cells.loc[list(called)].fillna("–").rename(index=called).rename_axis(None)
    caption = (
        f"**{name(dataset)}: each method's AUROC, and its difference from each GP**, over "
        f"{count(run.config()['fair']['splits'], 'split')}, with 95% intervals. ▲ is clearly "
        "better than that GP, and ▼ clearly worse."
    )
    return table(cells, caption, run.link("fair_intervals"))


def rates(run: Run) -> pd.DataFrame:
    """For `plots.accepted_shares`."""
    called = labels(run)
    found = run.read("fair_intervals").query("against.isna()")
    wide = found.pivot_table("mean", ["dataset", "method"], "measure")
    order = pd.MultiIndex.from_product([found["dataset"].unique(), called], names=wide.index.names)
    wide = wide.reindex(order).reset_index()
    return wide.assign(label=wide["method"].map(called))


def matched_rates(run: Run, methods: list[str]) -> Markdown:
    """False positives where every method accepts the same share of the targets."""
    called = {method: text(label) for method, label in labels(run).items()}
    datasets = list(run.read("splits")["dataset"])
    key = ["method", "dataset"]
    parts = {}
    for dr in (90, 50):
        measure = f"fpr_at_dr_{dr}"
        cells = alone(run, measure).set_index(key).apply(interval, axis=1, style=".0%")
        outcomes = against_gps(run, measure).query("against == 'gp'").set_index(key)["outcome"]
        cells += outcomes.map(MARKS).reindex(cells.index).fillna("")
        parts[f"{dr}% of targets"] = cells.unstack().loc[methods, datasets].rename(index=called)
    caption = (
        "**The share of the other class that a method accepts**, where it accepts a given share of "
        "the targets, with 95% intervals. These thresholds are **set with the test labels**. ▲ is "
        f"clearly better than “{called['gp']}”, and ▼ clearly worse."
    )
    return table(pd.concat(parts, names=[None, None]), caption, run.link("fair_intervals"))
