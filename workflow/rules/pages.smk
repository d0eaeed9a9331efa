# What each page is made from. The rules are in report.smk.

NOTEBOOKS = ROOT / "notebooks"
FRAME = NOTEBOOKS / "templates/page.html.j2"
# A further page NAME is notebooks/NAME.ipynb, and these tables under results/NAME/tables/.
PAGES = {
    "adbench": ["adbench"],
    "wrong_cells": ["runs", "reasons", "made_up", "real"],
    "multiverse": [
        *("paper", "replicas", "robustness", "conclusions", "variance", "shortlist"),
        *("tolerances", "svm_scaling", "mending", "runs"),
    ],
}


wildcard_constraints:
    page="|".join(PAGES),


def notebook_files(pattern):
    """Files under notebooks/, at any depth, less the hidden copies that editors keep."""
    found = (path.relative_to(NOTEBOOKS) for path in NOTEBOOKS.rglob(pattern))
    shown = (path for path in found if not any(part[0] == "." for part in path.parts))
    return sorted(str(NOTEBOOKS / path) for path in shown if (NOTEBOOKS / path).is_file())


def page_code(script, notebook, *patterns):
    """For `params`: a digest of a script, a notebook, the helpers, and any templates."""

    def found(wildcards):
        files = [file for pattern in ("*.py", *patterns) for file in notebook_files(pattern)]
        own = ROOT / f"workflow/scripts/{script}.py", NOTEBOOKS / f"{notebook}.ipynb".format(
            **wildcards
        )
        return made_with(*own, *map(Path, files))

    return found


def study_tables(page):
    names = ["paper", "splits", "operating_points", "gp_runs", "program_axis"]
    if PAPER:
        names += ["raw_points"]
    if page == "report":
        names += ["fair"]
    if page == "report" and PAPER:
        names += ["controls", "learning", "learning_splits", "variants", "noise", "shapes"]
        names += ["breast"] * ("breast" in PAPER)
    explained = [f"<results>/{name}/explained.csv" for name in OWN if page == "report"]
    judged = [
        f"<results>/{folder}tables/{name}.csv"
        for folder in ["", *[f"readings/{COMPANION}/"] * (page == "report")]
        for name in ("claims", "all_points", "all_runs", "equal_looks")
        if PAPER
    ]
    return list(dict.fromkeys([*tables(*names).values(), *judged, *explained]))


def study_results(page):
    """What the notebooks may read for "report", with its supplement, or for "replication"."""
    record = ["config.yaml", "commit.txt", *["tables/timings.csv"] * (page == "report")]
    notes = [f"{name}/notes.json" for name in OWN]
    return [*study_tables(page), *(f"<results>/{name}" for name in record + notes)]


def published_tables():
    """The report's tables, and the one other that a claim was judged on."""
    paths = [path for path in study_results("report") if Path(path).parent.name == "tables"]
    judged = [path for path in paths if Path(path).stem == "claims" and "heart" in PAPER]
    paths += [str(Path(path).with_stem("few_outliers")) for path in judged]
    return sorted(set(paths))


def published_folder(wildcards):
    if not (ROOT / "docs/report/tables").is_dir():
        sys.exit(f"There are no published tables in {ROOT / 'docs/report/tables'} to compare with.")
    return str(ROOT / "docs")


def multiverse_folders():
    """This run's multiverse, and the published one."""
    return Path(RESULTS) / "multiverse/tables", PUBLISHED_MULTIVERSE


def multiverse_state(wildcards):
    """A change of either renews the report. As inputs, they could start an hour's run."""
    return [digest(*sorted(folder.glob("*.csv"))) for folder in multiverse_folders()]


def multiverse_to_verify(wildcards):
    """The multiverse's tables, if it was run here at this config's size."""
    record = Path(RESULTS, "multiverse/config.yaml")
    then = yaml.safe_load(record.read_bytes()) if record.exists() else {}
    is_full = all(then.get(key) == config[key] for key in MULTIVERSE_KEYS)
    return [f"<results>/multiverse/tables/{name}.csv" for name in PAGES["multiverse"] if is_full]


def page_tables(wildcards):
    return [f"<results>/{wildcards.page}/tables/{name}.csv" for name in PAGES[wildcards.page]]
