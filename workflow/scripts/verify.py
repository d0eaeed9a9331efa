from pathlib import Path

import yaml

from ocgp.study.data.uci import fetch
from ocgp.study.jobs.config import settings
from ocgp.study.jobs.job import logged
from ocgp.study.jobs.verify import compare_page, compare_runs, conclude, verify
from ocgp.study.multiverse.samples import run_again

with logged(snakemake):
    files, docs = snakemake.input, Path(snakemake.params.docs)
    tables = {
        f"{page}/{name}": found
        for page in ("report", "multiverse")
        if files.get(page)
        for name, found in verify(files[page], docs / page / "tables").items()
    }
    lines = []
    for page in map(Path, files.pages):
        published = docs / page.stem / "README.md"
        lines += compare_page(page.read_text("utf-8"), published.read_text("utf-8"))

    # The published multiverse has the default settings, whatever this run's are.
    root, folder = docs.parent, docs / "multiverse/tables"
    config, sources = (
        yaml.safe_load((root / name).read_bytes())
        for name in ("config/config.yaml", "data/sources.yaml")
    )
    data = {name: fetch(sources[name], root / f"data/{name}.csv", None) for name in sources}
    again = run_again(folder, data, {name: settings(config, name) for name in data})
    runs = compare_runs(again, folder / "runs.csv")
    Path(snakemake.log.conclusion).write_text(conclude(tables, lines, runs), "utf-8")
