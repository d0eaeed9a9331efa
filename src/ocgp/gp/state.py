"""A fitted `OneClassGP` as the `fitted` part of a model file, and back."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ocgp.engine.program import MAX_REGISTERS, decode, encode
from ocgp.engine.settings import Reading
from ocgp.gp.parameters import MAX_VOTES
from ocgp.gp.printing import SYMBOLS, Program, formula
from ocgp.storage import index, numbers


class Fitted(NamedTuple):
    n_registers: int
    reading: Reading
    archive: list[Program]
    participants: list[Program]
    fence: np.ndarray
    min_votes: int

    def state(self) -> dict[str, Any]:
        return {
            "n_registers": self.n_registers,
            "reading": [name for name, on in self.reading._asdict().items() if on],
            "archive": [self._program_state(program) for program in self.archive],
            "participants": [self.archive.index(program) for program in self.participants],
            "fence": self.fence,
            "min_votes": self.min_votes,
        }

    def _program_state(self, program: Program) -> dict[str, Any]:
        saved: dict[str, Any] = {
            "code": [[dest, SYMBOLS[op], source] for op, dest, source in map(decode, program.code)],
            "gaussian": [program.mean, program.deviation],
            "band": [program.low, program.high],
            "rates": [program.dr, program.fpr],
        }
        if self.reading.written_duplicates:
            saved["written"] = program.written
        return saved

    @classmethod
    def restore(cls, state: dict[str, Any], names: Sequence[str]) -> Self:
        n_registers = index(state["n_registers"], MAX_REGISTERS + 1)
        reading = Reading(**dict.fromkeys(state["reading"], True))
        n_sources = n_registers + len(names)

        def program(saved: dict[str, Any]) -> Program:
            code = tuple(
                encode(list(SYMBOLS).index(op), index(dest, n_registers), index(source, n_sources))
                for dest, op, source in saved["code"]
            )
            fit = numbers([saved["gaussian"], saved["band"], saved["rates"]], 3, 2)
            mean, deviation, low, high, dr, fpr = fit.ravel().tolist()
            text = formula(code, n_registers, names, reading.quotient())
            written = index(saved.get("written", 0), len(state["archive"]))
            return Program(text, mean, deviation, low, high, dr, fpr, code, written)

        archive = [program(saved) for saved in state["archive"]]
        return cls(
            n_registers,
            reading,
            archive,
            [archive[index(i, len(archive))] for i in state["participants"]],
            numbers(state["fence"], len(names), 2).astype(np.float32),
            index(state["min_votes"], MAX_VOTES + 1),
        )
