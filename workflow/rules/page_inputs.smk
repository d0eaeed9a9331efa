# Which notebook and which results each page is made of, and what `verify` compares.

from ocgp.study.jobs import contents


def table_files(names, under=MAIN):
    return list(tables(*names, under=under).values())


def record(folder):
    return [f"<results>/{folder}config.yaml", f"<results>/{folder}commit.txt"]


def study_tables():
    return table_files(contents.STUDY) + table_files(contents.SECOND_READING, SECOND)


def tables_of(page):
    """The tables that are published with a page."""
    if page == "report":
        return study_tables() + table_files(["timings"])
    if page == "supplement":
        return []
    return table_files(contents.FURTHER_PAGES[page], f"{page}/")


def against_default(under):
    """What sets a reading beside `default`. `default` itself needs nothing."""
    if READINGS[under] == "default":
        return []
    own = table_files(["against_default", "accuracy_changes"], under)
    return own + table_files(["claims"], folder_of("default"))


def page_of(w):
    """A page's notebook, and its results."""
    name = w.folder.removesuffix("/")
    if name in contents.FURTHER_PAGES:
        return name, [f"<results>/{name}/checksums.txt", *tables_of(name)]
    if name in OWN:
        files = ["fair.csv", "fair_intervals.csv", "notes.json", "explained.csv", "fit.py"]
        own = expand(f"<results>/{name}/{{file}}", file=files)
        return "table", own + table_files(contents.OWN_TABLE, w.folder)
    if not PAPER:
        sys.exit("That page is about the paper's data sets, and `datasets` has none of them.")
    if w.folder or w.page == "replication":
        results = table_files(contents.READING, w.folder)
        if READINGS[w.folder] == "default":
            return "replication", results
        return "reading", results + against_default(w.folder)
    results = ["<results>/checksums.txt", *tables_of("report")]
    # The article and its supplement are about one config.
    if configs.is_published_study(config, ROOT / "config/config.yaml"):
        return w.page, results
    if w.page == "report":
        return "results", results + against_default(MAIN)
    return "controls", results


def page_inputs(w):
    name, results = page_of(w)
    notebook = ROOT / f"notebooks/{name}.ipynb"
    return {
        "results": record(w.folder) + results,
        "notebook": short([notebook])[0],
        "helpers": source_files(notebook),
    }


def page_software():
    return software("matplotlib", "seaborn", "pillow", "mistune", "jinja2")


def page_config(w):
    """A user's table is no part of the paper's record, nor of another table's."""
    name = w.folder.removesuffix("/")
    if name in OWN:
        return config | {"datasets": [name], "tables": {name: config["tables"][name]}}
    return configs.of_the_paper(config)


def recorded_tables(w):
    """A further page's record waits for its tables, so that it vouches for no older ones."""
    name = w.folder.removesuffix("/")
    if name in contents.FURTHER_PAGES:
        return tables_of(name)
    return []


def listed_files(w):
    name = w.folder.removesuffix("/")
    return [f"<results>/{w.folder}config.yaml", *tables_of(name or "report")]


def markdown_of(w):
    if w.name in contents.FURTHER_PAGES:
        return f"<results>/{w.name}/report.md"
    return f"<results>/{w.name}.md"


def published_folder(needed):
    def folder(w):
        if not (ROOT / "docs" / needed).exists():
            sys.exit(f"There is no {ROOT / 'docs' / needed} to compare with. A clone has it.")
        return str(ROOT / "docs")

    return folder


def multiverse_to_verify(w):
    """The multiverse's tables, if it was run here at this config's size."""
    path = RESULTS / "multiverse/config.yaml"
    if not path.exists():
        return []
    then = yaml.safe_load(path.read_bytes())
    now = configs.of_the_paper(config)
    for key in ("multiverse", "datasets", "split_seed", "gp", "paper", "svm"):
        if then.get(key) != now[key]:
            return []
    return tables_of("multiverse")


def announce(conclusion):
    """A difference is a finding and no failure of a job, so it comes last, and sets the status."""
    if not conclusion.exists():
        return
    text = conclusion.read_text("utf-8")
    conclusion.unlink()
    print(text, flush=True)
    if not text.splitlines()[-1].startswith("VERIFIED"):
        os._exit(1)  # Python ignores `sys.exit` while it exits.
