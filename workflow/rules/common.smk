import shlex
import sys

import yaml

from ocgp.errors import InputError
from ocgp.study.evidence.plan import Plan
from ocgp.study.jobs.config import (
    MULTIVERSE_KEYS,
    companion,
    keep_meaning,
    settings,
    validate,
    variants,
)
from ocgp.study.jobs.job import batches, members
from ocgp.study.jobs.provenance import digest, made_with, own_modules
from ocgp.study.jobs.software import commit, versions
from ocgp.study.jobs.stamp import stamp
from ocgp.study.names import RELABELLED
from ocgp.study.replication.readings import DATA, OUTLIERS, SVM, RunName, of_stages

try:
    keep_meaning(config, GIVEN)
    validate(config, ROOT / "workflow/schemas/config.schema.yaml")
    SETTINGS = {name: settings(config, name) for name in {*config["paper"], *config["datasets"]}}
except InputError as error:
    sys.exit(str(error))

# `script:` puts the path of Python into a shell command unquoted, and has no option for that.
sys.executable = shlex.quote(sys.executable)

SETTINGS["planted"] = SETTINGS["liver"] | {"gp": config["gp"]}
PLAN = Plan(config, SETTINGS)
DATASETS, PAPER, PROBLEMS = config["datasets"], PLAN.paper, PLAN.problems
OWN = [name for name in DATASETS if name not in PAPER]
READING, COMPANION = PLAN.both
BASELINES = {name: spec for name, spec in config["fair"]["baselines"].items() if spec}
SOURCES = yaml.safe_load((ROOT / "data/sources.yaml").read_text())

RESULTS = config["pathvars"]["results"]
STAMP = str(stamp(Path(RESULTS)))  # an input of each rule that reads no other result
PUBLISHED_MULTIVERSE = ROOT / "docs/multiverse/tables"
PAPER_TABLES = expand("<results>/{dataset}/table.parquet", dataset=PAPER)
# `under` is empty for the main reading, and readings/NAME/ for any other.
SPLIT = "<results>/{under}{dataset}/split-{split}"
SPLIT_LOG = "<results>/logs/{under}{dataset}/split-{split}"
COMPILED = "<results>/engine.compiled"
COMPILED_DETECTOR = "<results>/detector.compiled"
ENVIRONMENT = str(ROOT / "workflow/envs/ocgp.yaml")


wildcard_constraints:
    dataset="|".join([*config["paper"], *OWN]),
    problem="|".join([*config["paper"], *RELABELLED, *OWN]),
    reading="|".join(config["readings"]),
    under="|".join([*(f"readings/{name}/" for name in config["readings"]), ""]),
    split=r"\d+",
    batch=r"\d+-\d+",


def code(script):
    """For `params`: changes with a script, the modules behind it, and their packages' versions."""
    return lambda wildcards: made_with(ROOT / f"workflow/scripts/{script}.py")


def without(settings, *keys):
    return {key: value for key, value in settings.items() if key not in keys}


def only(dataset, *keys):
    """Some of a data set's settings, so that a change to the others reruns nothing."""
    return {key: SETTINGS[dataset][key] for key in keys}


def own_file(wildcards):
    """A user's file, unless Snakemake would take its name for a pattern."""
    path = config["tables"][wildcards.own]["path"]
    return [] if set(path) & set("{}<>") else path


def own_content(wildcards):
    path = Path(config["tables"][wildcards.own]["path"])
    return digest(path, *sorted(path.rglob("*")))  # Parquet can be a folder.


def table_memory(dataset):
    """Megabytes for a job that holds the whole table. A file's size says little of that."""
    return SETTINGS[RELABELLED.get(dataset, dataset)].get("mem_mb", 1000)


def tables(*names, under=""):
    return {name: f"<results>/{under}tables/{name}.csv" for name in names}


def under(reading):
    return "" if reading == READING else f"readings/{reading}/"


def reading_of(wildcards):
    return wildcards.under.split("/")[1] if wildcards.under else READING


def choices(wildcards, *stages):
    return of_stages(config["readings"][reading_of(wildcards)], *stages)


def split_keys(datasets, main_only=False):
    return [
        {"dataset": dataset, "split": split}
        for dataset in datasets
        for split in range(1 if main_only else SETTINGS[dataset]["splits"])
    ]


def split_files(datasets, file, main_only=False, reading=READING):
    """A file for each of `split_keys`."""
    return [
        f"<results>/{under(reading)}{key['dataset']}/split-{key['split']}/{file}"
        for key in split_keys(datasets, main_only)
    ]


def runs_on_split(wildcards, seeds=None):
    key = wildcards.dataset, int(wildcards.split), reading_of(wildcards)
    return [RunName(*key, seed) for seed in seeds or range(SETTINGS[wildcards.dataset]["seeds"])]


def archive_file(name):
    """Where a run is trained: in the paper's experiment, or else in a batch of further runs."""
    if name in PLAN.batch_of:
        return f"<results>/_archives/{PLAN.batch_of[name]}.pickle"
    size = config["seeds_per_job"]
    batch = batches(SETTINGS[name.dataset]["seeds"], size)[name.seed // size]
    folder = f"<results>/{under(name.reading)}{name.dataset}/split-{name.split}"
    return f"{folder}/archives/seeds-{batch}.pickle"


def archive_files(names):
    return list(dict.fromkeys(map(archive_file, names)))


def table_files(names):
    parents = dict.fromkeys(RELABELLED.get(name.dataset, name.dataset) for name in names)
    return [f"<results>/{parent}/table.parquet" for parent in parents if parent != "planted"]


def runs_behind(table, wildcards):
    """The runs of one of the plan's tables, whose name may hold wildcards."""
    return [name for _, name in PLAN.rows[table.format(**wildcards)]]


def inputs_for(table):
    """For `input`: the data and the archives of a table's runs."""

    def files(wildcards):
        names = runs_behind(table, wildcards)
        return {"tables": table_files(names), "archives": archive_files(names)}

    return unpack(files)


def runs_for(table):
    """For `params`: a table's runs, and the first columns of the row of each."""
    return {
        "runs": lambda w: PLAN.describe(runs_behind(table, w)),
        "rows": lambda w: [row for row, _ in PLAN.rows[table.format(**w)]],
    }


def baselines_code(wildcards):
    """A user's own detector may be a module that is not installed, and so has no version."""
    modules = tuple(spec["estimator"] for spec in BASELINES.values())
    return made_with(*own_modules(modules), modules=modules)


def judged_files(reading):
    """All that one reading's verdicts rest on."""
    parts = {"counts": "counts", "gp": "gp_points", "svms": "scaled_svm_points", "runs": "gp_runs"}
    files = {key: split_files(PAPER, f"{name}.csv", reading=reading) for key, name in parts.items()}
    few = tables("few_outliers", under=under(reading)) if "heart" in PAPER else {}
    return files | few | tables("noise")


def replica_settings(seeds):
    """The paper's settings alone: a replica's own reading says the rest."""
    own = {name: without(SETTINGS[name], "splits") | {"seeds": seeds} for name in PAPER}
    return {name: s | {"gp": without(s["gp"], "max_fpr")} for name, s in own.items()}
