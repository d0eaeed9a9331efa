# `make TARGET PYTHON=...` chooses the Python that builds .venv. Later calls keep that .venv.
CORES ?= all
.DEFAULT_GOAL = report

# The Pythons for which the locks hold. Snakemake needs `immutables`, which has no later wheels.
OLDEST = 3.11
NEWEST = 3.13

.PHONY: replication report docs notebook setup slurm test test-detector lint lock check-lock always

# Each job would otherwise print all the source files that it depends on.
SNAKEMAKE = .venv/bin/snakemake --quiet rules --cores $(CORES)

replication: setup
	$(SNAKEMAKE) replication

report: setup
	$(SNAKEMAKE)

docs: setup
	$(SNAKEMAKE) docs

notebook: .venv/.extra-notebook
	.venv/bin/jupyter lab notebooks/report.ipynb --ServerApp.root_dir=.

# A file's tests stay in one process, so that they share its slow fixtures.
PYTEST = .venv/bin/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

test: .venv/.extra-test
	$(PYTEST) tests --ignore tests/with_detector

test-detector: .venv/.extra-test-detector
	$(PYTEST) tests/with_detector detector/tests

lint: .venv/.extra-lint
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache
	.venv/bin/snakefmt --check Snakefile workflow detector/benchmarks/wrong_cells.smk
	.venv/bin/snakemake --lint

# The environment

INSTALL = .venv/bin/python -m pip install --quiet --use-pep517 --requirement requirements.lock

setup: .venv/.ready

slurm: .venv/.extra-slurm

# The script leaves a sound .venv untouched, and then nothing is installed again.
.venv/pyvenv.cfg: always
	@sh workflow/envs/make_venv.sh $(OLDEST) $(NEWEST) $(PYTHON)

.venv/.ready: .venv/pyvenv.cfg pyproject.toml requirements.lock
	$(INSTALL) --editable .
	@touch $@

.venv/.extra-%: .venv/.ready extras.lock
	$(INSTALL) --constraint extras.lock --editable ".[$*]"
	@touch $@

# The locks

# Pinned here, since uv is needed when the locks cannot be installed.
.venv/bin/uv: .venv/pyvenv.cfg Makefile
	.venv/bin/python -m pip install --quiet uv==0.14.0
	@touch $@

# One version of each package for all Pythons, so that they give the same results.
RESOLVE = .venv/bin/uv pip compile --quiet --no-header --no-annotate
LOCK = $(RESOLVE) pyproject.toml --universal --python-version $(OLDEST).0 --fork-strategy fewest
EXTRAS = --extra dev --extra notebook --extra slurm --constraint requirements.lock

# This keeps each version that still fits. For the newest ones: make lock UPGRADE=--upgrade
lock: .venv/bin/uv
	$(LOCK) $(UPGRADE) --output-file requirements.lock
	$(LOCK) $(UPGRADE) $(EXTRAS) --output-file extras.lock

# connection-pool has no wheel, but it is pure Python.
WHEELS = --only-binary :all: --no-binary connection-pool

# The locks must have wheels for both ends of the range, and be what `make lock` would write.
check-lock: .venv/bin/uv
	$(RESOLVE) $(WHEELS) --python-version $(OLDEST).0 requirements.lock extras.lock >/dev/null
	$(RESOLVE) $(WHEELS) --python-version $(NEWEST) requirements.lock extras.lock >/dev/null
	cp requirements.lock extras.lock .venv/
	$(LOCK) --output-file .venv/requirements.lock
	$(LOCK) $(EXTRAS) --output-file .venv/extras.lock
	diff -u requirements.lock .venv/requirements.lock
	diff -u extras.lock .venv/extras.lock
