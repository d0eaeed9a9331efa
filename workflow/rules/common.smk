import shlex
import sys

import yaml

import ocgp
from ocgp.errors import InputError
from ocgp.study.jobs.config import companion, curve_blocks, is_published_study, keep_meaning
from ocgp.study.jobs.config import settings, validate, variants
from ocgp.study.jobs.job import batches
from ocgp.study.jobs.provenance import commit, digest, module_state, version_of, versions
from ocgp.study.jobs.stamp import check_ours, mark_run, stamp
from ocgp.study.names import RELABELLED
from ocgp.study.replication.readings import DATA, EVOLUTION, OUTLIERS, POST, SVM, of_stages

try:
    keep_meaning(config, GIVEN)
    validate(config, ROOT / "workflow/schemas/config.schema.yaml")
    SETTINGS = {name: settings(config, name) for name in {*config["paper"], *config["datasets"]}}
    RESULTS = Path(config["pathvars"]["results"])
    check_ours(RESULTS, config["datasets"])
except InputError as error:
    sys.exit(str(error))

# `script:` puts the path of Python into a shell command unquoted, and has no option for that.
sys.executable = shlex.quote(sys.executable)

SETTINGS["planted"] = SETTINGS["liver"] | {"gp": {"n_archives": 3} | config["gp"]}
SETTINGS |= {name: SETTINGS[parent] for name, parent in RELABELLED.items()}
DATASETS = config["datasets"]
PAPER = [name for name in DATASETS if name in config["paper"]]
OWN = [name for name in DATASETS if name not in PAPER]
PROBLEMS = DATASETS + [name for name in config["fair"]["relabelled"] if RELABELLED[name] in PAPER]
SPLITS = range(config["splits"])

# `under` is empty for the main reading, and readings/NAME/ for any other.
READINGS = {f"readings/{name}/": name for name in config["readings"]} | {"": config["reading"]}
SECOND = f"readings/{companion(config)}/"
SPLIT = "<results>/{under}{dataset}/split-{split}"
SPLIT_LOG = "<results>/logs/{under}{dataset}/split-{split}"
PAPER_TABLES = expand("<results>/{dataset}/table.parquet", dataset=PAPER)
STAMP = str(stamp(RESULTS))  # an input of each rule that reads no other result
COMPILED = "<results>/engine.compiled"
ENVIRONMENT = str(ROOT / "workflow/envs/ocgp.yaml")

# The folders of code that a rule depends on, beside its script.
SOURCE = Path(ocgp.__file__).parents[1]
DATA_CODE = ["ocgp/study/data", "wrongcells/tables"]
SVM_CODE = [*DATA_CODE, "ocgp/study/replication", "ocgp/svm"]
GP_CODE = [*DATA_CODE, "ocgp/study/replication", "ocgp/gp", "ocgp/engine", "ocgp/compiling"]
STUDY_CODE = [*GP_CODE, "ocgp/svm", "ocgp/study/judging"]
DETECTOR_CODE = [*DATA_CODE, "wrongcells", "ocgp/compiling"]
SHARED_CODE = sorted([*SOURCE.glob("ocgp/*.py"), *SOURCE.glob("ocgp/study/*.py")])
SHARED_CODE += [SOURCE / f"ocgp/study/jobs/{name}.py" for name in ("job", "tables")]
PACKAGES = ["python", "numpy", "scipy", "pandas", "pyarrow", "scikit-learn", "numba", "llvmlite"]
READERS = ["python-calamine", "xlrd", "rapidfuzz"]


wildcard_constraints:
    dataset="|".join([*config["paper"], *OWN]),
    problem="|".join(SETTINGS),
    under="|".join(READINGS),
    split=r"\d+",
    batch=r"\d+-\d+",


def code(script, folders=(), packages=()):
    """For `params`: changes with a script, some folders of code, their packages, and the stamp."""
    paths = ROOT / f"workflow/scripts/{script}.py", *SHARED_CODE, *(SOURCE / f for f in folders)
    made_with = [*map(version_of, [*PACKAGES, *packages]), Path(STAMP).read_text()]
    return lambda w: " ".join([*made_with, digest(*paths)])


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
        return found | {key: own(w) if callable(own) else own for key, own in further.items()}

    return chosen


def unevolved(conditions):
    return {f"{name}, unevolved": own | {"evolved": False} for name, own in conditions.items()}


def table_memory(w):
    """Megabytes for a job that holds a whole table. A file's size says little of that."""
    return SETTINGS[w.get("dataset") or w.problem].get("mem_mb", 1000)


def tables(*names, under=""):
    return {name: f"<results>/{under}tables/{name}.csv" for name in names}


def reported(*names, under=""):
    """The same, for outputs that `snakemake --report` shows."""
    return {n: report(path, category="Tables") for n, path in tables(*names, under=under).items()}


def on_splits(name, datasets=DATASETS, under="{under}"):
    """The file of this name in the folder of each split."""
    return [
        f"<results>/{under}{dataset}/split-{split}/{name}"
        for dataset in datasets
        for split in range(SETTINGS[dataset]["splits"])
    ]


def stored(datasets, under="{under}"):
    """What a job reads beside each votes.npz."""
    names = "split.npz", "gp_runs.csv", "scaled_svm_points.csv", "scaled_svm_scores.npy"
    return [path for name in names for path in on_splits(name, datasets, under)]
