PYTHON ?= python3
CORES ?= all
READY = .venv/.ready
.DEFAULT_GOAL = report

.PHONY: replication report test lint docs notebook

replication: $(READY)
	.venv/bin/snakemake --cores $(CORES) replication

report: $(READY)
	.venv/bin/snakemake --cores $(CORES)

# A file's tests stay in one process, so that they share its slow fixtures.
test: $(READY)
	.venv/bin/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: $(READY)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache
	.venv/bin/snakefmt --check Snakefile workflow
	.venv/bin/snakemake --lint

docs: $(READY)
	.venv/bin/snakemake --cores $(CORES) docs

notebook: .venv/.notebook
	.venv/bin/jupyter lab notebooks/report.ipynb --ServerApp.root_dir=.

.venv/.notebook: $(READY)
	.venv/bin/python -m pip install --quiet --constraint requirements.lock --editable ".[notebook]"
	touch $@

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --requirement requirements.lock --editable .
	touch $@
