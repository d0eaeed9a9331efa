# Which notebook and which tables each page is made of, and what `verify` compares.

NOTEBOOKS = ROOT / "notebooks"
# A further page NAME is notebooks/NAME.ipynb, and these tables under results/NAME/tables/.
PAGES = {
    "adbench": ["adbench"],
    "wrong_cells": ["runs", "reasons", "made_up", "real"],
    "multiverse": [
        *("paper", "replicas", "robustness", "conclusions", "variance", "shortlist"),
        *("tolerances", "svm_scaling", "mending", "mending_intervals", "runs"),
    ],
}
JUDGED = ["claims", "test_sets", "few_outliers"] * bool(PAPER)
LOOKS = ["best_cases", "validated", "controls"] * bool(PAPER)
FURTHER = ["intervals", "variants", "learning", "learning_splits", "breast", "noise", "shapes"]
STUDY_TABLES = [
    *tables("paper", *GRID_TABLES, *JUDGED, *LOOKS, "fair", "fair_intervals").values(),
    *tables(*FURTHER * bool(PAPER)).values(),
    *tables(*GRID_TABLES * (not OWN), *JUDGED, *LOOKS, under=SECOND).values(),
]
PUBLISHED = {name: [*tables(*own, under=f"{name}/").values()] for name, own in PAGES.items()}
PUBLISHED |= {"report": [*STUDY_TABLES, "<results>/tables/timings.csv"], "supplement": []}
# The article and its supplement are about one config. Any other gets notebooks/results.ipynb.
IS_PUBLISHED = is_published_study(config, ROOT / "config/config.yaml")
PAGE_CODE = ["ocgp/study", NOTEBOOKS / "helpers", NOTEBOOKS / "templates"]
DRAWING = ["matplotlib", "seaborn", "pillow", "mistune", "jinja2"]


def notebook_of(w):
    if w.folder[:-1] in PAGES:
        return NOTEBOOKS / f"{w.folder[:-1]}.ipynb"
    is_article = IS_PUBLISHED and not w.folder and w.page != "replication"
    return NOTEBOOKS / f"{w.page if is_article else 'results'}.ipynb"


def results_of(w):
    if w.folder[:-1] in PAGES:
        record = expand("<results>/{f}{name}", f=w.folder, name=["config.yaml", "commit.txt"])
        return record + PUBLISHED[w.folder[:-1]]
    record = ["<results>/config.yaml", "<results>/commit.txt", "<results>/tables/paper.csv"]
    record += expand("<results>/{name}/notes.json", name=OWN)
    if w.folder or w.page == "replication":
        return record + list(tables(*GRID_TABLES, *JUDGED, under=w.folder).values())
    explained = expand("<results>/{name}/explained.csv", name=OWN)
    return record + explained + PUBLISHED["report"][1:]


def published_folder(w):
    if not (ROOT / "docs/report/tables").is_dir():
        sys.exit(f"There are no published tables in {ROOT/ 'docs/report/tables'} to compare with.")
    return str(ROOT / "docs")


def multiverse_to_verify(w):
    """The multiverse's tables, if it was run here at this config's size."""
    record = RESULTS / "multiverse/config.yaml"
    then = yaml.safe_load(record.read_bytes()) if record.exists() else {}
    keys = "multiverse", "datasets", "split_seed", "gp", "paper", "svm"
    return PUBLISHED["multiverse"] * all(then.get(key) == config[key] for key in keys)
