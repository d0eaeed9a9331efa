"""Find the condition that best parts some rows, and send rows down a tree of conditions."""

from typing import NamedTuple

import numpy as np

from ocgp.compiling.jit import entry, kernel

STAY, LEFT, RIGHT = 0, 1, 2  # where a row goes at a split
GAP_BIN, N_BINS = 0, 256
MIN_ROWS = 5  # on each side
# A tally of rows is their count, and then either the sum of a number and of its square, or the
# count of each class.
COUNT, SUM, SQUARES = 0, 1, 2


class Target(NamedTuple):
    """What a split should tell: a number, or a class from 0 to `n_classes - 1`."""

    values: np.ndarray
    n_classes: int  # 0 for a number
    least_variance: float
    entropies: np.ndarray  # n log n, for each count


class Scratch(NamedTuple):
    tallies: np.ndarray  # one for each bin
    whole: np.ndarray
    left: np.ndarray
    order: np.ndarray  # the bins that hold rows
    keys: np.ndarray


def new_scratch(n_classes: int) -> Scratch:
    width = 1 + max(n_classes, 2)
    (whole, left), order = np.zeros((2, width)), np.zeros(N_BINS, np.int64)
    return Scratch(np.zeros((N_BINS, width)), whole, left, order, np.zeros(N_BINS))


@kernel
def cost(left: np.ndarray, whole: np.ndarray, target: Target) -> float:
    """The nats that it takes to give the target of the left rows, and then of the others."""
    n, m = left[COUNT], whole[COUNT] - left[COUNT]
    if target.n_classes:
        total = target.entropies[int(n)] + target.entropies[int(m)]
        for k in range(1, len(whole)):
            total -= target.entropies[int(left[k])] + target.entropies[int(whole[k] - left[k])]
        return total
    # Each side gets one row of the whole's variance, or a few like rows would look like a law.
    prior = max(whole[SQUARES] - whole[SUM] ** 2 / (n + m), 0.0) / (n + m)
    first = max(left[SQUARES] - left[SUM] ** 2 / n, 0.0)
    total = n * np.log((first + prior) / (n + 1) + target.least_variance)
    if m:
        second = max(whole[SQUARES] - left[SQUARES] - (whole[SUM] - left[SUM]) ** 2 / m, 0.0)
        total += m * np.log((second + prior) / (m + 1) + target.least_variance)
    return total / 2


@kernel
def tally(bins: np.ndarray, rows: np.ndarray, target: Target, scratch: Scratch) -> int:
    """Fill the empty tallies, their sum and their order. Return how many are used."""
    tallies, whole, n_used = scratch.tallies, scratch.whole, 0
    for row in rows:
        place, value = bins[row], target.values[row]
        tallies[place, COUNT] += 1
        if target.n_classes:
            tallies[place, 1 + int(value)] += 1
        else:
            tallies[place, SUM] += value
            tallies[place, SQUARES] += value * value
    for k in range(len(whole)):
        whole[k] = 0.0
    for place in range(N_BINS):
        if tallies[place, COUNT]:
            scratch.order[n_used] = place
            n_used += 1
            for k in range(len(whole)):
                whole[k] += tallies[place, k]
    return n_used


@kernel
def sort_bins(n_used: int, field: int, scratch: Scratch) -> None:
    """Order the bins by the mean of one field of their tallies."""
    order, keys = scratch.order, scratch.keys
    for i in range(n_used):
        place, at = order[i], i
        key = scratch.tallies[place, field] / scratch.tallies[place, COUNT]
        while at and keys[at - 1] > key:
            order[at], keys[at] = order[at - 1], keys[at - 1]
            at -= 1
        order[at], keys[at] = place, key


@kernel
def scan(
    n_used: int, price: float, best: float, target: Target, scratch: Scratch, sides: np.ndarray
) -> float:
    """Try each cut of the ordered bins. Return the best gain so far, and keep its `sides`."""
    tallies, whole, left, order, _ = scratch
    before, n_left = cost(whole, whole, target) - price, 0
    for k in range(len(left)):
        left[k] = 0.0
    for i in range(n_used - 1):
        for k in range(len(left)):
            left[k] += tallies[order[i], k]
        if MIN_ROWS <= left[COUNT] <= whole[COUNT] - MIN_ROWS:
            gain = before - cost(left, whole, target)
            if gain > best:
                best, n_left = gain, i + 1
    if n_left:
        for place in range(N_BINS):
            sides[place] = STAY
        for i in range(n_used):
            sides[order[i]] = LEFT if i < n_left else RIGHT
    return best


@entry
def best_split(
    bins: np.ndarray,
    is_category: np.ndarray,
    inputs: np.ndarray,
    rows: np.ndarray,
    target: Target,
    price: float,
    scratch: Scratch,
    sides: np.ndarray,
) -> tuple[int, float]:
    """The input whose split gains most, or -1, and that gain. `sides` gets each bin's side.

    A split pays `price`, and more for each choice that it makes.
    """
    tallies, whole, _, order, _ = scratch
    chosen, best = -1, 0.0
    for column in inputs:
        n_used, before = tally(bins[column], rows, target, scratch), best
        commonest, n_fields = 1, 0
        for k in range(1, len(whole)):
            n_fields += whole[k] != 0
            commonest = k if whole[k] > whole[commonest] else commonest
        due = price + 0.5 * (n_fields if target.n_classes else 2)
        if is_category[column]:  # In this order, one cut takes a set of categories.
            sort_bins(n_used, commonest if target.n_classes else SUM, scratch)
            due += 0.5 * (n_used - 2)
        else:
            due += 0.5 * np.log(max(n_used - 1.0, 1.0))
        best = scan(n_used, due, best, target, scratch, sides)
        if not is_category[column] and order[0] == GAP_BIN:  # Gaps may go with high values too.
            for i in range(n_used - 1):
                order[i] = order[i + 1]
            order[n_used - 1] = GAP_BIN
            best = scan(n_used, due, best, target, scratch, sides)
        chosen = column if best > before else chosen
        for i in range(n_used):
            for k in range(len(whole)):
                tallies[order[i], k] = 0.0
    return chosen, best


@entry
def find_nodes(
    cells: np.ndarray,
    columns: np.ndarray,
    cuts: np.ndarray,
    sides: np.ndarray,
    children: np.ndarray,
    order: np.ndarray,
    spare: np.ndarray,
    ends: np.ndarray,
    out: np.ndarray,
) -> None:
    """Node by node, each with its stretch of `order`. Row by row, every step would be a guess."""
    for node in range(len(children)):
        child, line, cut, own = children[node], cells[columns[node]], cuts[node], sides[node]
        if not child:
            continue
        rows, n_left, n_right = order[ends[node, 0] : ends[node, 1]], np.uint64(0), np.uint64(0)
        for row in rows:
            value = line[row]
            side = own[1 + (value > cut)] if not np.isnan(cut) else STAY
            if not np.isfinite(value):
                side = own[0] if np.isnan(value) else STAY
            elif np.isnan(cut):
                side = own[1 + int(value)]
            out[row] = node if side == STAY else child + side - LEFT
            rows[n_left], spare[n_right] = row, row
            n_left += np.uint64(side == LEFT)
            n_right += np.uint64(side == RIGHT)
        for k in range(n_right):
            rows[n_left + np.uint64(k)] = spare[k]
        ends[child, 0] = ends[node, 0]
        ends[child, 1] = ends[child + 1, 0] = ends[node, 0] + np.int64(n_left)
        ends[child + 1, 1] = ends[child, 1] + np.int64(n_right)


def descend(cells: np.ndarray, *tree: np.ndarray) -> np.ndarray:
    """The last node that each row reaches. See `Tree` for the arrays."""
    order, ends = np.arange(cells.shape[1], dtype=np.uint32), np.zeros((len(tree[0]), 2), np.int64)
    out, ends[0, 1] = np.zeros(len(order), np.int64), len(order)
    find_nodes(cells, *tree, order, np.empty_like(order), ends, out)  # type: ignore[call-arg]
    return out
