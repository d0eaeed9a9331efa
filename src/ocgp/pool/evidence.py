"""The pool's reasons against a row, in the user's own columns and units."""

from collections.abc import Sequence

import numpy as np

from ocgp.base import symbol
from ocgp.engine.program import ADD, SUBTRACT, decode, encode
from ocgp.explanation import Evidence
from ocgp.gp.printing import formula
from ocgp.pool.columns import Fence, Scaling
from ocgp.pool.voters import CENTRAL, N_REGISTERS, Voters


def inputs_of(code: Sequence[int]) -> list[int]:
    sources = {source for _, _, source in map(decode, code)}
    return sorted(source - N_REGISTERS for source in sources if source >= N_REGISTERS)


def is_one_input(code: Sequence[int]) -> bool:
    return len(code) == 1 and decode(code[0])[0] == ADD


def is_negated_input(code: Sequence[int]) -> bool:
    return len(code) == 1 and decode(code[0])[0] == SUBTRACT


def standardised_names(names: Sequence[str]) -> list[str]:
    """Such as `z_age`, unless a column's own name starts like that."""
    prefix = "z_"
    while any(name.startswith(prefix) for name in names):
        prefix = f"z{prefix}"
    return [symbol(prefix + name) for name in names]


def shortest_first(voters: Voters) -> Voters:
    """Each program once, with the bands of the first run that found it."""
    first: dict[tuple[int, ...], np.ndarray] = {}
    for code, bands in zip(voters.codes, voters.bands, strict=True):
        if is_negated_input(code):  # The column itself says the same, and more plainly.
            _, register, source = decode(code[0])
            code = (encode(ADD, register, source),)
            bands = -bands[:, ::-1]
        first.setdefault(code, bands)
    codes = sorted(first, key=len)
    return Voters(codes, np.array([first[code] for code in codes]))


class Reasons:
    """A formula for each column's fence, and then one for each program."""

    def __init__(self, voters: Voters, scaling: Scaling, fence: Fence, names: list[str]) -> None:
        self.voters = shortest_first(voters)
        self.scaling = scaling
        inputs = [names[column] for column in scaling.columns]
        standardised = standardised_names(inputs)

        # A program that only passes a column on is shown as that column, in its units.
        self.factor = np.ones(len(self.voters.codes))
        self.shift = np.zeros(len(self.voters.codes))
        texts = []
        for p, code in enumerate(self.voters.codes):
            read = inputs_of(code)
            if is_one_input(code):
                self.factor[p] = scaling.deviation[read[0]]
                self.shift[p] = scaling.mean[read[0]]
                texts.append(inputs[read[0]])
            else:
                steps = [f"{standardised[k]} = {scaling.text(k, symbol(inputs[k]))}" for k in read]
                steps.append(formula(code, N_REGISTERS, standardised, np.nan))
                texts.append("; ".join(steps))

        self.formulas = np.array(names + texts, dtype=object)
        central = self.voters.bands[:, CENTRAL]
        low = central[:, 0] * self.factor + self.shift
        high = central[:, 1] * self.factor + self.shift
        self.low = np.concatenate([fence.low, low])
        self.high = np.concatenate([fence.high, high])

    @np.errstate(over="ignore")
    def judge(self, X: np.ndarray) -> Evidence:
        outputs = self.voters.outputs(self.scaling.apply(X)).T
        low = self.voters.bands[:, :, 0]
        high = self.voters.bands[:, :, 1]
        inside = (low <= outputs[:, :, None]) & (outputs[:, :, None] <= high)
        withheld = 1 - inside.mean(axis=2)
        values = np.hstack([X, outputs * self.factor + self.shift])
        weights = np.hstack([np.ones(X.shape), withheld])
        return Evidence(self.formulas, values, self.low, self.high, weights)
