"""Slow, obvious twins of the detector's search for terms and for splits."""

import numpy as np

from wrongcells.score.kernels.splits import GAP_BIN, MIN_ROWS
from wrongcells.score.kernels.term_search import CHILDREN, GENERATIONS, N_TERMS, Terms, breed_term
from wrongcells.score.kernels.terms import MAX_TOKENS, SIN
from wrongcells.score.scoring.formula import OPERATORS, fold


def loss(terms, leaves, target, penalty):
    """A whole least-squares fit, where the kernel takes one projection."""
    values = [fold(t, leaves.__getitem__, lambda op, *x: OPERATORS[op][1](*x)) for t in terms]
    design, target = np.array([np.ones(len(target)), *values]).T, target / target.std()
    if not np.isfinite(design).all():
        return np.inf
    design /= np.abs(design).max(axis=0) + 1e-300
    error = np.mean((target - design @ np.linalg.lstsq(design, target, 1e-10)[0]) ** 2)
    costly = [t for term in terms if len(term) > 1 for t in term if t == SIN or (t > 0 and t % 2)]
    return np.log(error + 1e-6) + penalty * (len(terms) + sum(map(len, terms)) + len(costly))


def search_terms(rng, leaves, target, penalty):
    """One round. It breeds as the kernel does, and so draws the same random numbers."""
    rng.random(N_TERMS)
    living = Terms(np.zeros((N_TERMS, MAX_TOKENS), int), np.zeros(N_TERMS, int))

    def listed(without=None):
        pairs = enumerate(zip(*living, strict=True))
        return [tokens[:size].tolist() for k, (tokens, size) in pairs if size and k != without]

    for generation in range(GENERATIONS):
        slot, child = generation % N_TERMS, np.zeros(MAX_TOKENS, int)
        rivals = [[living.tokens[slot, : living.sizes[slot]].tolist()]] * bool(living.sizes[slot])
        while len(rivals) <= CHILDREN:
            rivals.append([child[: breed_term(rng, living, slot, len(leaves), child)].tolist()])
        best = min([[], *rivals], key=lambda r: loss(listed(slot) + r, leaves, target, penalty))
        living.sizes[slot] = len(best[0]) if best else 0
        living.tokens[slot, : living.sizes[slot]] = best[0] if best else 0
    return listed()


def nats(values, whole, target):
    if target.n_classes:
        counts = np.unique(values, return_counts=True)[1]
        return -(counts * np.log(counts / len(values))).sum()
    variance = (len(values) * values.var() + whole.var()) / (len(values) + 1)
    return len(values) / 2 * np.log(variance + target.least_variance)


def saving(goes_left, values, target):
    parts = (values[goes_left], values[~goes_left])
    return nats(values, values, target) - sum(nats(part, values, target) for part in parts)


def price(bins, is_category, values, target):
    n_bins = len(set(bins))
    choices = n_bins - 2 if is_category else np.log(max(n_bins - 1, 1))
    return (choices + (len(set(values)) if target.n_classes else 2)) / 2


def best_cut(bins, is_category, values, target):
    """The best saving less its price, over the cuts of one column."""
    used = sorted(set(bins))
    orders = [used, sorted(used, key=lambda place: place == GAP_BIN)]
    if is_category:
        key = values == np.bincount(values.astype(int)).argmax() if target.n_classes else values
        orders = [sorted(used, key=lambda place: key[bins == place].mean())]
    cuts = [np.isin(bins, order[:k]) for order in orders for k in range(1, len(used))]
    allowed = [cut for cut in cuts if MIN_ROWS <= cut.sum() <= len(cut) - MIN_ROWS]
    best = max((saving(cut, values, target) for cut in allowed), default=-np.inf)
    return best - price(bins, is_category, values, target)
