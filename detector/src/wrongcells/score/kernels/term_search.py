"""Evolve the terms of one formula, so that a weighted sum of them predicts a column.

The weights are left to least squares. A child's merit then takes one projection: how much it
explains of what the other terms leave over.
"""

from typing import NamedTuple

import numpy as np

from ocgp.compiling.draws import draw
from ocgp.compiling.jit import entry, kernel, uninterrupted
from wrongcells.score.kernels.arithmetic import dot
from wrongcells.score.kernels.terms import MAX_TOKENS, SIN, mutate_term, run_term

N_TERMS, GENERATIONS, CHILDREN = 4, 24, 20


class Terms(NamedTuple):
    tokens: np.ndarray
    sizes: np.ndarray  # 0 for an empty place


class Scratch(NamedTuple):
    stack: np.ndarray
    basis: np.ndarray  # orthonormal; it starts with the terms that every candidate has
    residual: np.ndarray
    child: np.ndarray
    winner: np.ndarray


@kernel
def wordiness(term: np.ndarray) -> int:
    """A term's price: 1, and 1 for each token. Sines and scaled columns read badly, and cost 2."""
    total = 1 + len(term)
    for token in term:
        total += len(term) > 1 and (token == SIN or (token >= 0 and token % 2 == 1))
    return total


@kernel
def project_out(values: np.ndarray, basis: np.ndarray) -> float:
    """Take the basis out of the values. Return their squared length, or 0 if too little is left."""
    before = dot(values, values)
    for k in range(len(basis)):
        direction = basis[k]
        along = dot(values, direction)
        for i in range(len(values)):
            values[i] -= along * direction[i]
    after = dot(values, values)
    return after if max(1e-18 * before, 1e-200) < after < 1e200 else 0.0


@kernel
def copy_into(dest: np.ndarray, source: np.ndarray) -> None:
    for i in range(len(source)):
        dest[i] = source[i]


@kernel
def breed_term(
    rng: np.random.Generator, terms: Terms, slot: int, n_leaves: int, child: np.ndarray
) -> int:
    """Write a mutant of a living term, or a small fresh term, into `child`. Return its size."""
    parent = slot if rng.random() < 0.7 else draw(rng, N_TERMS)
    size = terms.sizes[parent]
    copy_into(child, terms.tokens[parent])
    fresh = size == 0 or rng.random() < 0.3
    if fresh:
        child[0], size = draw(rng, n_leaves), 1
        if rng.random() < 0.2:
            return size
    while True:
        leaf, donor = draw(rng, n_leaves), draw(rng, N_TERMS)
        if terms.sizes[donor] and rng.random() < 0.4:  # a column that the formula has found
            token = terms.tokens[donor, draw(rng, terms.sizes[donor])]
            leaf = token ^ draw(rng, 2) if token >= 0 else leaf
        size = mutate_term(rng, child, size, leaf, fresh)
        if rng.random() < 0.65:
            return size


@entry
def evolve_terms(
    rng: np.random.Generator,
    leaves: np.ndarray,
    target: np.ndarray,
    terms: Terms,
    penalty: float,
    scratch: Scratch,
) -> float:
    """Improve the terms by a (1 + CHILDREN) evolution strategy, one term in each generation.

    Return the loss: the log of the mean squared residual, plus `penalty` times their wordiness.
    """
    stack, basis, residual, child, winner = scratch
    values, n, best = stack[0], len(target), np.inf
    for generation in range(GENERATIONS):
        slot, rank, others = generation % N_TERMS, len(basis) - N_TERMS, 0
        for k in range(N_TERMS):
            if k != slot and terms.sizes[k]:
                others += wordiness(terms.tokens[k][: terms.sizes[k]])
                run_term(terms.tokens[k][: terms.sizes[k]], leaves, stack)
                length = np.sqrt(project_out(values, basis[:rank]))
                if length:
                    for i in range(n):
                        basis[rank, i] = values[i] / length
                    rank += 1
        copy_into(residual, target)
        error = project_out(residual, basis[:rank])

        best, best_size = np.log(error / n + 1e-6), 0  # Having no term here competes too.
        for c in range(CHILDREN + 1):
            size = terms.sizes[slot]
            if c == 0 and size:
                copy_into(child, terms.tokens[slot])
            else:
                size = breed_term(rng, terms, slot, len(leaves), child)
            run_term(child[:size], leaves, stack)
            length = project_out(values, basis[:rank])
            if length:
                left = max(error - dot(values, residual) ** 2 / length, 0.0)
                loss = np.log(left / n + 1e-6) + penalty * wordiness(child[:size])
                if loss < best:
                    best, best_size = loss, size
                    copy_into(winner, child)
        copy_into(terms.tokens[slot], winner)
        terms.sizes[slot] = best_size
        best += penalty * others
    return best


def search_terms(
    rng: np.random.Generator,
    leaves: np.ndarray,
    target: np.ndarray,
    given: np.ndarray,
    start: list[list[int]],
    n_rounds: int,
    penalty: float,
) -> list[list[int]]:
    """The best terms beside the `given` ones.

    The first round goes on from `start`, and each other from about half of the best so far.
    With no rounds, the terms are random.
    """
    best = Terms(np.zeros((N_TERMS, MAX_TOKENS), np.int64), np.zeros(N_TERMS, np.int64))
    if n_rounds == 0:
        return [t[: breed_term(rng, best, 0, len(leaves), t)].tolist() for t in best.tokens]
    for k, term in enumerate(start):
        best.tokens[k, : len(term)], best.sizes[k] = term, len(term)
    n = len(target)
    basis = np.vstack([np.ones(n), given, np.zeros((N_TERMS, n))])
    for k, direction in enumerate(basis[:-N_TERMS]):
        for earlier in basis[:k]:
            direction -= (direction * earlier).sum() * earlier
        direction /= np.sqrt(np.square(direction).sum()) + 1e-300
    scratch = Scratch(np.zeros((MAX_TOKENS, n)), basis, np.zeros(n), *best.tokens[:2].copy())
    leaves, target, lowest = np.ascontiguousarray(leaves), target / (target.std() + 1e-12), np.inf
    for number in range(n_rounds):
        trial = Terms(best.tokens.copy(), best.sizes * (rng.random(N_TERMS) < 0.5 + (number == 0)))
        loss = uninterrupted(evolve_terms, rng, leaves, target, trial, penalty, scratch)
        if loss < lowest:
            best, lowest = trial, loss
    return [t[:size].tolist() for t, size in zip(*best, strict=True) if size]
