"""Work in parts, on several threads and with a progress bar. The kernels release the GIL."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from joblib import effective_n_jobs
from tqdm import tqdm

CHUNK_CELLS, MIN_CHUNK_ROWS = 400_000, 1000


class Threads(NamedTuple):
    n_jobs: int | None = None
    verbose: bool = False

    def map(self, title: str, function: Callable[..., Any], items: Sequence[Any]) -> list[Any]:
        n_threads = effective_n_jobs(self.n_jobs)
        with ThreadPoolExecutor(n_threads) as pool:
            results = pool.map(function, items) if n_threads > 1 else map(function, items)
            return list(tqdm(results, title, len(items), leave=False) if self.verbose else results)


def chunks(n_rows: int, n_columns: int) -> list[slice]:
    """Of equal size, so that threads finish together."""
    most = max(MIN_CHUNK_ROWS, CHUNK_CELLS // max(n_columns, 16))
    step = math.ceil(n_rows / math.ceil(n_rows / most)) if n_rows else 1
    return [slice(start, start + step) for start in range(0, n_rows, step)]
