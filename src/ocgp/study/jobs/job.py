"""What every workflow job shares: its log, and the way it writes tables."""

import gc
import logging
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ocgp.errors import InputError
from ocgp.study.jobs.stamp import leave_mark

log = logging.getLogger("ocgp")
# Not a `benchmark:`, which samples a job only twice a minute and so misses its end.
DONE = "Rule %s is done in %.2f s, and with its start took %.2f s of processor time"


@contextmanager
def logged(job: Any) -> Iterator[None]:
    """Log to the job's file. Our own warnings and every failure also reach the terminal."""
    leave_mark(Path(job.input.stamp))
    logging.basicConfig(
        filename=job.log[0],
        filemode="w",
        encoding="utf-8",
        format="%(asctime)s %(levelname)s %(message)s",
    )
    logging.captureWarnings(True)
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    log.addHandler(terminal)
    log.setLevel(logging.INFO)
    gc.freeze()  # Searching the imports for garbage would be a good part of a short job.
    start = time.perf_counter()
    try:
        yield
    except Exception as error:
        log.error("%s", error, exc_info=not isinstance(error, InputError))
        sys.exit(1)
    log.info(DONE, job.rule, time.perf_counter() - start, sum(os.times()[:4]))


def write_tables(tables: dict[str, Any], paths: Any) -> None:
    """Write each table to the path of the same name."""
    for name, table in tables.items():
        table.to_csv(paths[name], index=False, lineterminator="\n")


def batches(n: int, size: int) -> list[str]:
    """Names such as "0-24" for the numbers below `n`, in batches."""
    return [f"{start}-{min(start + size, n) - 1}" for start in range(0, n, size)]


def members(batch: str) -> Iterable[int]:
    first, last = map(int, batch.split("-"))
    return range(first, last + 1)
