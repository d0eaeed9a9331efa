# The checked config, and what all rules say of their code, their settings and their files.

import os
import shlex
import sys
from functools import cache

import yaml

from ocgp.errors import InputError
from ocgp.study.data.relabelled import RELABELLED
from ocgp.study.jobs import config as configs
from ocgp.study.jobs.experiments import lengths, plans
from ocgp.study.jobs.folders import check_ours
from ocgp.study.jobs.job import batches
from ocgp.study.jobs.provenance import commit, digest, version_of, versions, versions_of_modules
from ocgp.study.jobs.sources import files_of_estimator, places_of, sources
from ocgp.study.jobs.stamp import begin_run, stamp_of
from ocgp.study.replication.readings import DATA, EVOLUTION, OUTLIERS, POST, SVM, of_stages


def check_baselines():
    for name, spec in configs.baselines(config).items():
        from ocgp.study.rivals import baseline  # Slow to import, and most configs have none.

        baseline(name, spec)


def settings_of(name):
    """Of a data set. Those of a user's table follow its size, so its labels are read here."""
    if name in config["paper"]:
        return configs.settings(config, name)
    from wrongcells.tables.labelled import measure

    return configs.table_settings(config, name, *measure(config["tables"][name]))


try:
    for path in workflow.overwrite_configfiles:
        configs.check_unique_keys(path)
    configs.keep_meaning(config, GIVEN, ROOT / "config/thorough.yaml")
    configs.validate(config, ROOT / "workflow/schemas/config.schema.yaml")
    check_baselines()
    SETTINGS = {name: settings_of(name) for name in [*config["paper"], *config["datasets"]]}
    RESULTS = Path(config["pathvars"]["results"])
    check_ours(RESULTS, config["datasets"])
except InputError as error:
    sys.exit(str(error))

if workflow.is_main_process:  # A job on a cluster reads this file again.
    begin_run(RESULTS, stamp_of(RESULTS))

# `script:` puts the path of Python into a shell command unquoted, and has no option for that.
sys.executable = shlex.quote(sys.executable)

SETTINGS["planted"] = SETTINGS["liver"] | {"gp": {"n_archives": 3} | config["gp"]}
SETTINGS |= {name: SETTINGS[parent] for name, parent in RELABELLED.items()}
PAPER = configs.of_the_paper(config)["datasets"]
OWN = [name for name in config["datasets"] if name not in PAPER]
PROBLEMS = PAPER + [name for name in config["fair"]["relabelled"] if RELABELLED[name] in PAPER]

# The wildcard `under` is the folder of a reading: empty for the main one, or readings/NAME/.
MAIN = ""
SECOND = f"readings/{configs.companion(config)}/"
READINGS = {f"readings/{name}/": name for name in config["readings"]} | {MAIN: config["reading"]}


wildcard_constraints:
    dataset="|".join([*config["paper"], *OWN]),
    own="|".join(OWN) or "(?!)",
    problem="|".join(SETTINGS),
    under="|".join(READINGS),
    split=r"\d+",
    batch=r"\d+-\d+",


@cache
def places():
    folders = ["workflow/scripts", "notebooks", "detector/benchmarks/scripts"]
    return places_of(["ocgp", "wrongcells"], [ROOT / folder for folder in folders])


def short(paths):
    """Each file once, and from the working folder if it lies there."""
    return sorted({str(path).removeprefix(os.getcwd() + os.sep) for path in paths})


@cache
def source_files(path):
    return short(sources([path], places()))


def code(script, folder="workflow/scripts"):
    """For `input`: a script with all the project's code that it imports, and the stamp."""
    return {
        "code": lambda w: source_files(ROOT / folder / f"{script}.py"),
        "stamp": str(stamp_of(RESULTS)),
    }


def software(*further):
    """For `params`: the versions of the packages that compute, and of some further ones."""
    packages = [
        "python",
        "numpy",
        "scipy",
        "pandas",
        "pyarrow",
        "scikit-learn",
        "numba",
        "llvmlite",
    ]
    return [version_of(package) for package in [*packages, *further]]


def software_of_the_detector(*further):
    return software("python-calamine", "xlrd", "rapidfuzz", *further)


def baseline_names():
    return [spec["estimator"] for spec in configs.baselines(config).values()]


def baseline_files(w):
    return short(file for name in baseline_names() for file in files_of_estimator(name, places()))


def without(mapping, *keys):
    return {key: value for key, value in mapping.items() if key not in keys}


# Snakemake compares a rule's params as a set of values, so its settings go in one mapping.
def setting(*keys, stages=(), **further):
    """For `params`: settings of the job's data set or of the config, and its reading's choices."""

    def chosen(w):
        known = config | SETTINGS.get(w.get("dataset") or w.get("problem"), {})
        found = {key: known[key] for key in keys}
        if stages:
            found["choices"] = of_stages(config["readings"][READINGS[w.under]], *stages)
        for key, own in further.items():
            found[key] = own(w) if callable(own) else own
        return found

    return chosen


def training_settings(w):
    """The FPR filter comes after training, so that a new one refits nothing."""
    found = setting("gp", stages=[DATA, EVOLUTION, POST])(w)
    return {key: without(own, "max_fpr") for key, own in found.items()}


def table_2(name):
    """The paper's settings alone, for the multiverse: a replica's own reading says the rest."""
    own = without(SETTINGS[name], "splits", "seeds")
    return own | {"gp": without(own["gp"], "max_fpr")}


def reading_name(w):
    return READINGS[w.under]


def folder_of(reading):
    if reading == config["reading"]:
        return MAIN
    return f"readings/{reading}/"


def table_memory(w):
    """Megabytes for a job that holds a whole table. A file's size says little of that."""
    return SETTINGS[w.get("dataset") or w.get("own") or w.problem].get("mem_mb", 1000)


def users_file(w):
    path = config["tables"][w.own]["path"]
    # Snakemake would take such a path for a pattern. `content` sees its changes.
    if set(path) & set("{}<>"):
        return []
    return path


def tables(*names, under=MAIN):
    """By name, the paths of some tables in the folder of a reading or of a page."""
    return {name: f"<results>/{under}tables/{name}.csv" for name in names}


def reported(*names, under=MAIN):
    """The same, for outputs that `snakemake --report` shows."""
    return {n: report(path, category="Tables") for n, path in tables(*names, under=under).items()}


def on_splits(file, datasets=PAPER, readings=("{under}",)):
    """The file of this name in the folder of each split, of each data set, under each reading."""
    return [
        f"<results>/{under}{dataset}/split-{split}/{file}"
        for under in readings
        for dataset in datasets
        for split in range(SETTINGS[dataset]["splits"])
    ]


def already_run(file):
    """For the fair comparison: that file of the paper's experiment, where the problem has one."""

    def files(w):
        if w.problem in PAPER:
            return on_splits(file, [w.problem], [MAIN, SECOND])
        if w.problem in OWN:
            return on_splits(file, [w.problem], [MAIN])
        return []

    return files


def experiments(names, problems=PAPER, readings=(MAIN,)):
    return [
        f"<results>/{under}{problem}/experiments/{name}.parquet"
        for under in readings
        for problem in problems
        for name in names
    ]


def only(dataset):
    """The data set alone, if the study runs on it."""
    return [name for name in PAPER if name == dataset]
