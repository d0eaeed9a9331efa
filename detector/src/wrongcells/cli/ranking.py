"""Sort any number of rows by score, in bounded memory."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Self

import pyarrow as pa
import pyarrow.compute as pc

RUN_BYTES, PIECES = 48_000_000, 128  # A sorted run goes to disk in so many pieces.
ORDER = [("score", "ascending"), ("row", "ascending")]


class Ranking:
    """Takes tables with the columns `score` and `row`. With `most`, only so many rows are kept."""

    def __init__(self, most: int | None = None) -> None:
        self.most = most
        self.held: list[pa.Table] = []
        self.pieces: list[tuple[float, int, int, int]] = []  # first score and row, place, size
        self.n_runs = self.n_rows = 0
        self.file: IO[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.file:
            self.file.close()

    def add(self, rows: pa.Table) -> None:
        self.held.append(rows)
        self.n_rows += len(rows)
        if self.most:
            table = pa.concat_tables(self.held)
            self.held = [table.take(pc.sort_indices(table, ORDER)[: self.most])]
        elif sum(table.nbytes for table in self.held) > RUN_BYTES:
            self.spill()

    def spill(self) -> None:
        run = pa.concat_tables(self.held).sort_by(ORDER)
        self.held, self.n_runs = [run.schema.empty_table()], self.n_runs + 1
        self.file = self.file or TemporaryFile()  # noqa: SIM115
        for piece in run.to_batches(len(run) // PIECES + 1) if len(run) else []:
            data = piece.serialize()
            first = piece["score"][0].as_py(), piece["row"][0].as_py()
            self.pieces.append((*first, self.file.tell(), len(data)))
            self.file.write(data)

    def __iter__(self) -> Iterator[pa.Table]:
        """The rows in order, in at least one table."""
        if not self.file:
            yield pa.concat_tables(self.held).sort_by(ORDER)
            return
        self.spill()
        [rest], pieces = self.held, sorted(self.pieces)
        step = max(self.n_runs, PIECES // 4)
        for start in range(0, len(pieces), step):
            batches = rest.to_batches()
            for *_, place, size in pieces[start : start + step]:
                self.file.seek(place)
                batches.append(pa.ipc.read_record_batch(self.file.read(size), rest.schema))
            rest = pa.Table.from_batches(batches).sort_by(ORDER)
            n_ready = len(rest)
            if start + step < len(pieces):  # No unread row comes before the next piece's first.
                score, row, *_ = pieces[start + step]
                scores, rows = rest["score"].to_numpy(), rest["row"].to_numpy()
                n_ready = ((scores < score) | ((scores == score) & (rows < row))).sum()
            yield rest[:n_ready]
            rest = rest[n_ready:]
