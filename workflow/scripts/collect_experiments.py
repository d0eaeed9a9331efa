"""The controls and variants, beside the paper's experiment: a row for each run, and intervals."""

import pandas as pd

from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.judging.bootstrap import MEASURES, Scored, intervals, measured
from ocgp.study.judging.held_out import Stored

KEY = ["reading", "dataset", "split", "seed"]
FIGURES = ["participants", "flat_share", "capped_share", "coverage", "widest_dr", "participant_dr"]
FIGURES += ["needed_share", "instructions", "front_share", "overlap_equals_count"]


def of_experiment(path: str) -> pd.DataFrame:
    runs = pd.read_parquet(path)
    fits = [
        Scored(run.split, run.rows, run.is_target, run.votes - run.min_votes + 0.5)
        for run in runs.itertuples()
    ]
    return runs[["condition", *KEY, *FIGURES]].assign(fit=fits)


def of_grid(path: str, reading: str) -> pd.DataFrame:
    one = Stored.beside(path)
    key = {"condition": "default", "reading": reading, "dataset": one.dataset, "split": one.number}
    return one.runs[["seed", *FIGURES]].assign(**key, fit=one.scored())


def compared(runs: pd.DataFrame) -> pd.DataFrame:
    """Each condition against the unchanged reading, and against itself without evolution."""
    fits = {name: list(own) for name, own in runs.groupby("condition", sort=False)["fit"]}
    pairs = [(name, "default") for name in fits if ", unevolved" not in name and name != "default"]
    pairs += [(name, f"{name}, unevolved") for name in fits if f"{name}, unevolved" in fits]
    return intervals(fits, pairs, redraw=fits).rename(columns={"method": "condition"})


with logged(snakemake):
    files, settings = snakemake.input, snakemake.params.settings
    main, second = settings["readings"]
    parts = [of_grid(path, main) for path in files.main]
    parts += [of_grid(path, second) for path in files.second]
    runs = pd.concat([*parts, *map(of_experiment, files.experiments)], ignore_index=True)
    runs[MEASURES] = pd.DataFrame(map(measured, runs["fit"]))
    on_rows = runs.query("dataset != 'planted'").groupby(["reading", "dataset"], sort=False)
    bounds = on_rows.apply(compared).reset_index(["reading", "dataset"])

    is_unevolved = runs["condition"].str.endswith(", unevolved")
    runs["condition"] = runs["condition"].str.removesuffix(", unevolved")
    unevolved = runs[is_unevolved].groupby(["condition", *KEY[:3]])["auroc"].mean()
    runs = runs[~is_unevolved].join(unevolved, unevolved.index.names, rsuffix="_unevolved")
    runs = runs.drop(columns="fit").round(5)
    lengths = {f"{n} blocks": n for n in settings["blocks"]} | {"default": settings["n_blocks"]}
    learning = runs.assign(blocks=runs["condition"].map(lengths)).dropna(subset="blocks")
    learning = learning.astype({"blocks": int})[[*KEY, "blocks", *MEASURES, "participants"]]
    by_split = learning.drop(columns="seed").groupby([*KEY[:3], "blocks"], sort=False)
    own = runs[runs["reading"] == main].drop(columns="reading")
    is_default, on_breast = own["condition"] == "default", own["dataset"] == "breast"
    is_variant = own["condition"].isin(settings["variants"])
    breast = own[on_breast & (is_default | own["condition"].str.startswith("breast: "))]
    tables = {
        "intervals": bounds,
        "learning": learning[learning["reading"] == main].drop(columns="reading"),
        "learning_splits": by_split.mean().round(5).reset_index(),
        "variants": own[is_default | is_variant].rename(columns={"condition": "variant"}),
        "breast": breast.assign(condition=breast["condition"].str.removeprefix("breast: ")),
    }
    write_tables(tables, snakemake.output)
