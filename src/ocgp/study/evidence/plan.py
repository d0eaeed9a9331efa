"""Which GP runs the study needs, and the one batch that trains each of them."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import product
from typing import Any

from ocgp.study.jobs.config import companion, variants
from ocgp.study.jobs.job import batches, members
from ocgp.study.names import RELABELLED
from ocgp.study.replication.readings import Reading, RunName

Row = tuple[dict[str, Any], RunName]  # the first columns of a table's row, and the run behind it
# On Breast the default GP is no better than chance. These two choices are the suspects.
BREAST_CONDITIONS = {
    "default": {},
    "rounded": {"whole_numbers": "rounded"},
    "flat_rejected": {"flat": "nothing"},
    "rounded_flat_rejected": {"whole_numbers": "rounded", "flat": "nothing"},
}


class Plan:
    """`rows` has the runs behind each table. A run that several need is in one of the `batches`."""

    def __init__(self, config: dict[str, Any], settings: dict[str, dict[str, Any]]) -> None:
        self.config, self.settings = config, settings
        self.readings = {name: Reading(choices) for name, choices in config["readings"].items()}
        self.main = config["reading"]
        self.both = [self.main, companion(config)]
        self.paper = [name for name in config["datasets"] if name in config["paper"]]
        relabelled = [
            name for name in config["fair"]["relabelled"] if RELABELLED[name] in self.paper
        ]
        self.problems = config["datasets"] + relabelled
        self.rows = {table: list(rows) for table, rows in self.tables()}
        self.batches: dict[str, list[RunName]] = {}
        self.batch_of: dict[RunName, str] = {}
        for table, rows in self.rows.items():
            for _, name in rows:
                if not self.in_experiment(name) and name not in self.batch_of:
                    self.batches.setdefault(table, []).append(name)
                    self.batch_of[name] = table
        varied = (rows for table, rows in self.rows.items() if table.startswith("variant-"))
        self.rows["variants"] = [row for rows in varied for row in rows]

    def in_experiment(self, name: RunName) -> bool:
        """Whether it is a run of the paper's experiment, as the default target makes it."""
        readings = self.both if name.dataset in self.paper else [self.main]
        if name.dataset not in self.config["datasets"] or name.reading not in readings:
            return False
        own = self.settings[name.dataset]
        return name.split < own["splits"] and name.seed < own["seeds"]

    def describe(self, names: Iterable[RunName], training: bool = False) -> dict[str, Any]:
        """All that some runs depend on besides the data, as plain values; see `archives.Runs`."""
        names = list(names)
        readings = {name.reading: self.readings[name.reading] for name in names}
        settings = {}
        for dataset in dict.fromkeys(name.dataset for name in names):
            own = self.settings[RELABELLED.get(dataset, dataset)]
            gp = {
                key: value for key, value in own["gp"].items() if not training or key != "max_fpr"
            }
            keys = ("n_outliers", "split_seed", "max_targets")
            settings[dataset] = {"gp": gp} | {key: own[key] for key in keys}
        return {
            "names": [list(name) for name in names],
            "readings": {
                n: asdict(r.for_training() if training else r) for n, r in readings.items()
            },
            "settings": settings,
        }

    def changed(self, base: str, label: str, reading: Reading) -> str:
        """The name of a reading that was made from another; the same name if nothing changed."""
        if reading == self.readings[base]:
            return base
        self.readings[f"{base}, {label}"] = reading
        return f"{base}, {label}"

    def tables(self) -> Iterator[tuple[str, Iterator[Row]]]:
        fair = self.config["fair"]
        for problem, batch in product(
            self.problems, batches(fair["splits"], fair["splits_per_job"])
        ):
            yield f"fair-{problem}-{batch}", self.fair(problem, members(batch))
        if self.paper:
            yield "controls", self.controls()
            yield "learning", self.learning()
            yield "learning_splits", self.learning_splits()
            yield from ((f"variant-{name}", self.variant(name)) for name in variants(self.config))
        if "breast" in self.paper:
            yield "breast", self.breast()
        for reading in self.config["readings"] if "heart" in self.paper else ():
            yield f"few_outliers-{reading}", self.few_outliers(reading)

    def fair(self, problem: str, splits: Iterable[int]) -> Iterator[Row]:
        for split, (method, reading) in product(
            splits, zip(["gp", "gp_companion"], self.both, strict=True)
        ):
            yield {"method": method}, RunName(problem, split, reading, split)

    def controls(self) -> Iterator[Row]:
        unevolved = replace(self.readings[self.main], evolved=False)
        readings = {
            "evolved": self.main,
            "unevolved": self.changed(self.main, "unevolved", unevolved),
        }
        splits, seeds = range(self.config["splits"]), range(self.config["seeds"])
        for dataset, split, control, seed in product(self.paper, splits, readings, seeds):
            yield {"control": control}, RunName(dataset, split, readings[control], seed)

    def on_main_splits(self, n_seeds: int, n_planted: int) -> Iterator[tuple[str, int, int]]:
        """Data sets, splits and seeds. Each planted problem is drawn afresh."""
        yield from product(self.paper, [0], range(n_seeds))
        yield from (("planted", number, number) for number in range(n_planted))

    def stopped_early(self, name: str) -> dict[int, str]:
        """A reading for each point of a learning curve: a shorter run is a longer one's start."""
        reading, most = self.readings[name], self.config["gp"]["n_blocks"]
        counts = {
            max(1, round(share * most)) for share in self.config["controls"]["curve_fractions"]
        }
        return {
            n: name
            if n == most
            else self.changed(name, f"{n} blocks", replace(reading, gp={"n_blocks": n}))
            for n in sorted(counts)
        }

    def learning(self) -> Iterator[Row]:
        size, curve = self.config["controls"], self.stopped_early(self.main)
        for dataset, split, seed in self.on_main_splits(
            size["curve_seeds"], size["planted_problems"]
        ):
            for blocks, reading in curve.items():
                row = {"dataset": dataset, "seed": seed, "blocks": blocks}
                yield row, RunName(dataset, split, reading, seed)

    def learning_splits(self) -> Iterator[Row]:
        splits = range(self.config["controls"]["curve_splits"])
        for name, dataset, split in product(self.both, [*self.paper, "planted"], splits):
            for blocks, reading in self.stopped_early(name).items():
                row = {"reading": name, "dataset": dataset, "split": split, "blocks": blocks}
                yield row, RunName(dataset, split, reading, split)

    def variant(self, name: str) -> Iterator[Row]:
        size, varied = (
            self.config["ablations"],
            self.readings[self.main].varied(variants(self.config)[name]),
        )
        reading = self.changed(self.main, f"variant {name}", varied)
        for dataset, split, seed in self.on_main_splits(size["seeds"], size["planted_problems"]):
            row = {"variant": name, "dataset": dataset, "seed": seed}
            yield row, RunName(dataset, split, reading, seed)

    def breast(self) -> Iterator[Row]:
        size = self.config["controls"]
        for condition, split in product(BREAST_CONDITIONS, range(size["curve_splits"])):
            reading = self.changed("default", condition, Reading(BREAST_CONDITIONS[condition]))
            for seed in range(split, split + size["breast_seeds"]):
                row = {"condition": condition, "split": split, "seed": seed}
                yield row, RunName("breast", split, reading, seed)

    def few_outliers(self, name: str) -> Iterator[Row]:
        reading = self.changed(
            name, "few outliers", replace(self.readings[name], few_outliers=True)
        )
        n_outliers = max(1, self.settings["heart"]["n_outliers"] // 10)
        for seed in range(self.config["controls"]["degenerate_seeds"]):
            yield {"seed": seed, "outliers": n_outliers}, RunName("heart", 0, reading, seed)
