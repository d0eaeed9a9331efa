"""Behaviour across processes: the compile cache, interrupts, imports."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.conftest import CTRL_C, ROOT, interrupted, python

FIT = """
import numpy as np, ocgp
X = np.random.default_rng(0).normal(size=(60, 3))
fit = lambda seed: ocgp.OneClassGP(20, n_outliers=500, random_state=seed).fit(X)
"""
# As far as NumPy and BLAS go. Kernels for another processor would have to be compiled.
PLAIN_PROCESSOR = {
    "NPY_DISABLE_CPU_FEATURES": " ".join(
        np.show_config("dicts")["SIMD Extensions"].get("found", [])
    ),
    "OPENBLAS_CORETYPE": "Nehalem",
}
# The smallest entry kernel stands in for the engine, whose compilation is slow.
CUTOFF = """
import numpy as np
from ocgp.engine.settings import Reading
from ocgp.engine.vote import refit_cutoff
rows = np.arange(9, dtype=np.float32)
band = refit_cutoff(rows, rows + 5, 2.0, 1.0, np.array([1.0, 2.0]), Reading())
print(band.hits, len(refit_cutoff.stats.cache_hits))
"""


@pytest.fixture
def copy(tmp_path):
    """A copy of the package with an empty cache."""
    shutil.copytree(
        ROOT / "src/ocgp", tmp_path / "ocgp", ignore=shutil.ignore_patterns("__pycache__")
    )
    return tmp_path


@pytest.fixture
def cutoff(copy, quick_python):
    """Runs `CUTOFF` on the copy, in a new process. Settings of numba's need a plain Python."""
    (copy / "cutoff.py").write_text(CUTOFF)
    env = os.environ | {"PYTHONPATH": str(copy)}
    return lambda: subprocess.check_output([quick_python, copy / "cutoff.py"], env=env, text=True)


def test_the_same_seed_gives_the_same_model_in_any_process():
    pool = "ocgp.PooledGP(0.1, 3, n_runs=9).fit(X).decision_function(X).tolist()"
    show = f"print(fit(3).archive_, {pool})"
    one = python(FIT + show, OMP_NUM_THREADS="1")
    two = python(FIT + "fit(4); " + show, OMP_NUM_THREADS="2", **PLAIN_PROCESSOR)
    assert "Program(" in one and one == two


def test_an_edit_to_a_callee_in_another_file_is_compiled(copy, cutoff):
    assert [cutoff().split() for _ in range(2)] == [["5", "0"], ["5", "1"]]
    callee = copy / "ocgp/engine/membership.py"
    callee.write_text(callee.read_text().replace("ends(mean, widths", "ends(mean - 0.5, widths"))
    assert cutoff().split() == ["4", "0"]


def test_four_processes_on_an_empty_cache_agree(cutoff):
    with ThreadPoolExecutor(4) as pool:
        hits = list(pool.map(lambda _: cutoff().split()[0], range(4)))
    assert hits == ["5"] * 4
    assert cutoff().split() == ["5", "1"]


def test_a_damaged_cache_is_compiled_again_and_mended(copy, cutoff):
    cutoff()
    [cached] = copy.rglob("*.nbc")
    whole = cached.read_bytes()
    for damaged in (b"", whole[:900] + bytes(64) + whole[964:]):
        cached.write_bytes(damaged)
        assert cutoff().split() == ["5", "0"]
    assert cutoff().split() == ["5", "1"]


def test_a_full_quota_costs_only_the_cache(copy):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))"
    assert python(limit + CUTOFF, cwd=copy, PYTHONDONTWRITEBYTECODE="1").split() == ["5", "0"]
    assert not list(copy.rglob("__pycache__/*"))


def test_two_kinds_of_processor_share_no_file(copy, cutoff):
    cutoff()
    [own] = copy.rglob("*.nb?")
    before = own.read_bytes()
    assert python(CUTOFF, cwd=copy, NUMBA_CPU_NAME="generic").split() == ["5", "0"]
    assert own.read_bytes() == before and len(list(copy.rglob("*.nb?"))) == 2


def test_it_runs_with_nowhere_to_write(copy):
    # A file in a folder's place stops even root from writing there.
    blocked = copy / "ocgp/engine/__pycache__"
    blocked.touch()
    env = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert [python(CUTOFF, cwd=copy, **env).split() for _ in range(2)] == [["5", "0"]] * 2


@pytest.mark.parametrize("model", ["OneClassGP(n_blocks=n)", "PooledGP(n_blocks=n)"])
def test_ctrl_c_stops_an_endless_fit(model):
    """The benchmark `startup` measures how soon."""
    code = FIT + f"for n in (1, 10**9): ocgp.{model}.fit(X); print(flush=True)"
    assert b"KeyboardInterrupt" in interrupted(code)


def test_ctrl_c_between_two_blocks_is_no_crash():
    code = (
        FIT
        + CTRL_C
        + """
import ocgp.engine.evolve as engine
engine.ROWS_PER_CALL = 1  # Most of the time then goes to entering the kernel.
signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
fit(0)
for k in range(100):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.01 + k / 20_000)
        ocgp.OneClassGP(10**4, n_outliers=500).fit(X)
    except KeyboardInterrupt:
        print(k)
"""
    )
    assert len(python(code).split()) > 90  # Python drops one that lands in a destructor.


def test_the_estimators_import_nothing_of_the_study():
    loaded = python(
        FIT + "from ocgp import *; import sys; fit(0).explain(X); print(*sys.modules)"
    ).split()
    heavy = {
        "snakemake",
        "seaborn",
        "matplotlib",
        "nbconvert",
        "jupyter_client",
        "IPython",
        "ocgp.study",
    }
    assert not heavy & set(loaded)
