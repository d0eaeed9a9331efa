"""The engine's slow twin: Figure 1 in plain NumPy, with no shortcut.

It shares no code with the engine, and draws the same random numbers in the same order.
A program is a list of (op, dest, source).
"""

import math
from dataclasses import dataclass, field
from itertools import chain, groupby

import numpy as np

LARGEST = float(np.finfo(np.float32).max)


def draw(rng, n):
    return int(rng.random() * n)


@np.errstate(all="ignore")
def run(code, X, n_registers, quotient=None):
    values = [np.zeros(len(X), np.float32)] * n_registers + list(X.T)
    for op, dest, source in code:
        a, b = values[dest], values[source]
        if op == 3:
            values[dest] = np.where(b == 0, a if quotient is None else 0 * a + quotient, a / b)
        else:
            values[dest] = (np.add, np.subtract, np.multiply)[op](a, b)
    return values[0]


def effective(code, n_registers, quotient=None):
    zero, busy = set(range(n_registers)), []
    for op, dest, source in code:
        gives_one, gives_zero = op == 3 and quotient == 1, op == 2 or (op == 3 and quotient == 0)
        if source in zero and not gives_one and (not gives_zero or dest in zero):
            continue
        if dest in zero and source >= n_registers and op >= 2 and not gives_one:
            continue
        zero.discard(dest)
        busy.append((op, dest, source))
    needed, kept = {0}, []
    for op, dest, source in reversed(busy):
        if dest in needed:
            needed.add(source)
            kept.append((op, dest, source))
    return tuple(reversed(kept))


def moments(values):
    mean = math.fsum(values) / len(values)
    return mean, math.fsum((value - mean) ** 2 for value in values) / len(values)


def best_region(out, n_targets, keep_tied=False):
    """Figure 3: (CSD, the region's rows, its neighbours' rows), or None."""
    is_target = np.arange(len(out)) < n_targets
    is_tied = (out[:, None] == out[n_targets:]).any(axis=1)
    usable = np.isfinite(out) & (keep_tied | ~(is_target & is_tied))
    order = np.flatnonzero(usable)[np.argsort(out[usable], kind="stable")]
    regions = [list(rows) for _, rows in groupby(order.tolist(), lambda row: row < n_targets)]
    places = [i for i, rows in enumerate(regions) if rows[0] < n_targets]
    if not places:
        return None
    largest = max(len(regions[i]) for i in places)
    large = [i for i in places if len(regions[i]) > 0.05 * n_targets]
    out, found = out.tolist(), []
    for i in large or [i for i in places if len(regions[i]) == largest]:
        neighbours = [regions[j] for j in (i - 1, i + 1) if 0 <= j < len(regions)]
        distances = []
        for rows in neighbours:
            a, b = (moments([out[row] for row in side]) for side in (regions[i], rows))
            spread = a[1] + b[1]
            distances.append(abs(a[0] - b[0]) / math.sqrt(spread) if spread else 0)
        csd = float(np.float32(min(min(distances, default=0), LARGEST)))
        found.append((csd, regions[i], np.array([*chain(*neighbours)], int)))
    return max(found, key=lambda region: region[0])


def knee(out, n_targets, mean, deviation, widths, corner=False):
    """The band of the cutoff with the largest DR minus FPR, or nearest the corner."""
    low, high = (
        np.clip(mean + sign * widths * deviation, -LARGEST, LARGEST).astype(np.float32)
        for sign in (-1, 1)
    )
    accepted = (out >= low[:, None]) & (out <= high[:, None])
    hits, false_positives = accepted[:, :n_targets].sum(1), accepted[:, n_targets:].sum(1)
    if corner:
        missed, false = (n_targets - hits) * (len(out) - n_targets), false_positives * n_targets
        best = np.argmin(missed**2 + false**2)
    else:
        best = np.argmax(hits * (len(out) - n_targets) - false_positives * n_targets)
    return low[best], high[best]


def within(out, band):
    return (band[0] <= out) & (out <= band[1])


def pareto_rank(objectives):
    a, b = objectives[:, None], objectives[None, :]
    return ((a <= b).all(axis=2) & (a < b).any(axis=2)).sum(axis=0)


def choose_archive(objectives, size, scaled):
    rank = pareto_rank(objectives)
    front = np.flatnonzero(rank == 0)
    if len(front) <= size:
        return np.argsort(rank, kind="stable")[:size]
    points = objectives[front]
    span = np.ptp(points, axis=0)
    if scaled:
        points = (points - points.min(axis=0)) / np.where(span > 0, span, np.float32(1))
    distances = sum(np.square(column[:, None] - column) for column in points.T)
    np.fill_diagonal(distances, np.inf)
    return front[np.argsort(-distances.min(axis=1), kind="stable")[:size]]


def dss(rng, difficulty, age, n, reading):
    wheels, chosen = (np.cumsum(difficulty), np.cumsum(age)), []
    if reading.summed_weights:
        wheels = [sum(wheels)] * 2
    for _ in range(n):
        wheel = wheels[0] if rng.random() < 0.7 else wheels[1]
        if reading.uniform_sampling or wheel[-1] == 0:
            i = draw(rng, len(age))
        else:
            i = int(np.searchsorted(wheel, rng.random() * wheel[-1], side="right"))
        while i in chosen:
            i = (i + 1) % len(age)
        chosen.append(i)
    age += 1
    age[chosen] = 0
    return np.array(chosen)


def partition(rng, X, n, shuffle=True):
    X = X.astype(np.float32)[rng.permutation(len(X)) if shuffle else slice(None)]
    return [X[i * len(X) // n : (i + 1) * len(X) // n] for i in range(n)]


@dataclass
class Entrant:
    code: list
    archived: bool
    mean: float = 0.0
    deviation: float = 0.0
    band: tuple = (1, 0)
    region: np.ndarray | None = None
    accepted: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))


class Twin:
    def __init__(self, rng, targets, outliers, settings):
        self.rng, self.s, self.reading = rng, settings, settings.reading
        self.n_features = targets.shape[1]
        self.targets = partition(
            rng, targets, settings.n_archives, not settings.reading.ordered_partitions
        )
        n_partitions = math.ceil(len(outliers) / settings.outlier_partition_size)
        self.outliers = partition(rng, outliers, n_partitions)
        self.errors = np.ones(settings.n_archives), np.ones(n_partitions)
        self.ages = np.zeros(settings.n_archives), np.zeros(n_partitions)
        self.exemplars = [(np.ones(len(rows)), np.zeros(len(rows))) for rows in self.outliers]
        self.archives = [[] for _ in self.targets]
        self.page_size, self.best_counts = 1, []
        narrow = self.reading.narrow_cutoffs
        self.widths = np.linspace(0.15, 3, 20) if narrow else np.geomspace(0.5, 36, 20)
        if self.reading.even_cutoffs:
            self.widths = np.sqrt(-2 * np.log(np.linspace(1, 0, 22)[1:-1]))
        if self.reading.lower_cap or self.reading.higher_cap:
            self.widths = 0.5 * 72 ** (np.arange(12 if self.reading.lower_cap else 58) / 19)
        self.course = []
        self.quotient = (
            1 if self.reading.unit_quotient else 0 if self.reading.zero_quotient else None
        )
        self.population = [
            [
                self.instruction()
                for _ in range((1 + draw(rng, self.s.max_pages)) * self.s.page_size)
            ]
            for _ in range(settings.population_size)
        ]

    def instruction(self):
        op, dest = draw(self.rng, 4), draw(self.rng, self.s.n_registers)
        common = self.rng.random() < 0.8
        if not common if self.reading.register_operands else common:
            return op, dest, self.s.n_registers + draw(self.rng, self.n_features)
        return op, dest, draw(self.rng, self.s.n_registers)

    def loaded(self, code):
        n = self.s.n_registers
        start = [(0, r, n + r % self.n_features) for r in range(n)]
        return start + code if self.reading.registers_from_inputs else code

    def effective(self, code):
        return effective(self.loaded(code), self.s.n_registers, self.quotient)

    def run(self, code, X):
        return run(self.loaded(code), X, self.s.n_registers, self.quotient)

    def objectives(self, code, claimed, covered, quality):
        overlap = 0 if self.reading.no_overlap else (claimed & covered).sum()
        if self.reading.overlap_as_share:
            overlap /= max(claimed.sum(), 1)
        size = len(self.effective(code) if self.reading.effective_size else code)
        return overlap, -claimed.sum(), quality, size

    def claim(self, code, subset, n):
        """The targets that a program claims in a tournament, its quality, its neighbours."""
        out = self.run(code, subset)
        if self.reading.global_threshold:
            accepted = (out > 0) & np.isfinite(out)
            return accepted[:n], accepted[n:].sum(), np.array([], int)
        region = best_region(out, n, self.reading.keep_tied_targets)
        csd, rows, neighbours = region or (0, [], np.array([], int))
        return np.bincount(rows, minlength=n) > 0, -csd, neighbours - n

    def tournament(self, subset, covered, difficulty, sampled):
        rng, entrants = self.rng, []
        while len(entrants) < 4:
            p = draw(rng, len(self.population))
            entrants += [p] if p not in entrants else []
        claims = [self.claim(self.population[p], subset, len(covered)) for p in entrants]
        if self.reading.overlap_with_peers:
            covered = sum(claimed.astype(int) for claimed, _, _ in claims) > 1
        objectives = np.array(
            [
                self.objectives(self.population[p], claimed, covered, quality)
                if claimed.any()
                else (np.inf, 0, np.inf, np.inf)
                for p, (claimed, quality, _) in zip(entrants, claims, strict=True)
            ],
            np.float32,
        )
        rank = objectives[:, 1] if self.reading.single_objective else pareto_rank(objectives)
        order = np.argsort(rank, kind="stable")
        children = self.breed(*(list(self.population[entrants[k]]) for k in order[:2]))
        for k, child in zip(order[2:], children, strict=True):
            self.population[entrants[k]] = child

        counts = self.best_counts
        counts.append(max(claims[k][0].sum() for k in order[:2]))
        if len(counts) % 10 == 0 and counts[10:] and sum(counts[-10:]) == sum(counts[-20:-10]):
            self.page_size = 2 * self.page_size if 2 * self.page_size <= self.s.page_size else 1
        for _, quality, neighbours in (claims[k] for k in order[:2]):
            difficulty[sampled[neighbours]] = 1 / (1 + abs(quality))

    def breed(self, a, b):
        rng, page = self.rng, self.page_size
        if rng.random() < self.s.p_crossover:
            i, j = draw(rng, len(a) // page) * page, draw(rng, len(b) // page) * page
            a[i : i + page], b[j : j + page] = b[j : j + page], a[i : i + page]
        for code in (a, b):
            if rng.random() < self.s.p_mutation:
                i = draw(rng, len(code))
                code[i] = self.instruction()
            if rng.random() < self.s.p_swap:
                i, j = draw(rng, len(code)), draw(rng, len(code))
                code[i], code[j] = code[j], code[i]
        return a, b

    def fit(self, entrant, block, n):
        out = self.run(entrant.code, block)
        if self.reading.global_threshold:
            entrant.band = np.nextafter(np.float32(0), np.float32(1)), LARGEST
            entrant.accepted = within(out, entrant.band)
            entrant.region = entrant.accepted[:n]
            return entrant.accepted[:n].any()
        region = best_region(out, n, self.reading.keep_tied_targets)
        if region:
            values = out[region[1]].astype(np.float64)
            entrant.mean, entrant.deviation = values.mean(), values.std()
            entrant.region = np.bincount(region[1], minlength=n) > 0
            entrant.band = knee(
                out, n, entrant.mean, entrant.deviation, self.widths, self.reading.corner_knee
            )
            if entrant.deviation == 0 and self.reading.flat_is_dropped:
                return False
            if entrant.deviation == 0 and self.reading.flat_accepts_nothing:
                entrant.band = 1, 0
            entrant.accepted = within(out, entrant.band)
        return bool(region)

    def new_archive(self, archive, block, n, elsewhere):
        everyone = [Entrant(old.code, True) for old in archive]
        everyone += [Entrant(code, False) for code in self.population]
        distinct = {}
        for entrant in [entrant for entrant in everyone if self.fit(entrant, block, n)]:
            identity = id(entrant) if self.reading.clones_compete else self.effective(entrant.code)
            first = distinct.setdefault(identity, entrant)
            first.code = min(first.code, entrant.code, key=len)
        entrants, rows, noted = list(distinct.values()), [], []
        archived = [entrant for entrant in entrants if entrant.archived]
        for e in entrants:
            covered = sum((other.accepted[:n] for other in archived if other is not e), elsewhere)
            claimed = e.region if self.reading.region_count else e.accepted[:n]
            rows.append(self.objectives(e.code, claimed, covered, e.accepted[n:].sum()))
            count, overlap = claimed.sum(), (claimed & covered).sum()
            noted.append(
                {
                    "count": count,
                    "overlap": overlap,
                    "overlap_equals_count": overlap == count,
                    "count_is_zero": count == 0,
                    "false_positives": e.accepted[n:].sum(),
                    "length": len(e.code),
                    "effective_length": len(self.effective(e.code)),
                }
            )
        objectives = np.array(rows, np.float32).reshape(-1, 4)
        means = {name: np.mean([row[name] for row in noted]) for name in (noted or [{}])[0]}
        front = (pareto_rank(objectives) == 0).sum()
        self.course.append({"targets": n, "entrants": len(entrants), "front": front, **means})
        if self.reading.single_objective:
            _, count, false_positives, _ = objectives.T.astype(np.float64)
            loss = (false_positives / (len(block) - n) + count / n).astype(np.float32)
            return [entrants[k] for k in np.argsort(loss, kind="stable")[: self.s.archive_size]]
        scaled = not self.reading.unscaled_crowding
        return [entrants[k] for k in choose_archive(objectives, self.s.archive_size, scaled)]

    def block(self):
        s, reading = self.s, self.reading
        t, o = (dss(self.rng, self.errors[k], self.ages[k], 1, reading)[0] for k in (0, 1))
        targets, outliers, (difficulty, age) = self.targets[t], self.outliers[o], self.exemplars[o]
        n = len(targets)
        elsewhere = np.zeros(n, bool)
        if reading.overlap_across_archives:
            for e in (e for k, archive in enumerate(self.archives) if k != t for e in archive):
                elsewhere |= within(self.run(e.code, targets), e.band)
        covered = sum((e.accepted[:n] for e in self.archives[t]), elsewhere)
        error = 1 if reading.all_subsets else (self.errors[0][t] + self.errors[1][o]) / 2
        for _ in range(max(1, math.ceil(s.max_subsets * error))):
            room = s.subset_size if reading.extra_outliers else s.subset_size - n
            n_sampled = min(max(room, s.subset_size // 2), len(outliers))
            sampled = dss(self.rng, difficulty, age, n_sampled, reading)
            subset = np.vstack([targets, outliers[sampled]])
            for _ in range(s.n_tournaments):
                self.tournament(subset, covered, difficulty, sampled)
        block = np.vstack([targets, outliers])
        self.archives[t] = self.new_archive(self.archives[t], block, n, elsewhere)
        accepted = sum((e.accepted for e in self.archives[t]), np.zeros(len(block), bool))
        self.errors[0][t], self.errors[1][o] = (~accepted[:n]).mean(), accepted[n:].mean()
        sizes = [len(rows) for rows in self.targets]
        self.course[-1] |= {
            "archive": t,
            "coverage": 1 - np.average(self.errors[0], weights=sizes),
            "target_error": self.errors[0][t],
            "outlier_error": self.errors[1][o],
        }

    def archived(self):
        everyone = [entrant for archive in self.archives for entrant in archive]
        written = list(dict.fromkeys(tuple(e.code) for e in everyone))
        return [
            (self.effective(e.code), e.mean, e.deviation, written.index(tuple(e.code)))
            for e in everyone
        ]


def evolve(rng, targets, outliers, settings, n_blocks):
    twin = Twin(rng, targets, outliers, settings)
    for _ in range(n_blocks):
        twin.block()
    return twin.archived(), twin.course
