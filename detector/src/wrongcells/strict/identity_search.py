"""Search a table for identities, and keep the simplest, of which none follows from the others."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from wrongcells.strict.cells import Cells
from wrongcells.strict.exceptions import MIN_OWN_BREAKS, with_exceptions
from wrongcells.strict.expression import literal, symbol
from wrongcells.strict.identities import RESULT, ROUNDINGS, Identity
from wrongcells.strict.identity_fit import Candidate, differs, fit_identity, is_strict
from wrongcells.strict.rule import MIN_ROWS, Allowance
from wrongcells.strict.term_search import Sample, find_terms
from wrongcells.strict.terms import Term, n_digits
from wrongcells.tables.schema import CATEGORY, DATE, NUMBER

SEARCH_ROWS, SAMPLE_ROWS, MIN_SAMPLE_ROWS = 4000, 48, 14
SUM_TRIES, PRODUCT_TRIES, GROUP_TRIES, TRIMMED_TRIES = 3, 5, 3, 3
MAX_GROUPS, GROUP_SEARCHES = 60, 600  # values of a category; searches in all categories together
INDEPENDENT = 0.02
WIDE = 64  # Among more columns, the slow search for a sum that many rows break takes no more rows.


class Search:
    def __init__(self, table: Cells, allowed: Allowance) -> None:
        self.table, self.allowed, self.rng = table, allowed, np.random.default_rng(0)
        self.cells = cells = table.take(self.rng.permutation(len(table))[:SEARCH_ROWS])
        self.names = [n for n in cells.named(NUMBER, DATE) if len(self.counts(n)[0]) > 1]
        self.place = {name: k for k, name in enumerate(self.names)}
        self.matrix = np.ascontiguousarray(np.array([cells[name] for name in self.names]).T)
        steps = [cells.columns[name].steps(cells[name]) for name in self.names]
        self.steps = np.array(steps).T
        self.n_gaps = np.isnan(self.matrix).sum(axis=1)
        # Whole numbers with few values count something, and were not rounded.
        self.is_rounded = np.array([not cells.columns[name].choices for name in self.names])
        self.tried: dict[str, Candidate | None] = {}
        self.kept: list[Candidate] = []

    def counts(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return np.unique(self.cells[name][np.isfinite(self.cells[name])], return_counts=True)

    def run(self) -> list[Identity]:
        for products, n_tries in ((False, SUM_TRIES), (True, PRODUCT_TRIES)):
            self.keep([r for name in self.names for r in self.of(name, products, n_tries)])
        # A column that no formula gives yet may have one that many rows break.
        for products in (False, True):
            given = {rule.column for rule in self.kept}
            free = [n for n in self.names if n not in given and not self.cells.columns[n].choices]
            self.keep([r for n in free for r in self.of(n, products, TRIMMED_TRIES, trim=True)])
        categories = self.categories()[: max(2, GROUP_SEARCHES // GROUP_TRIES // len(self.names))]
        targets = [name for name in self.names if not self.cells.columns[name].choices]
        # A rate for each country is also one for each city, so the fewest groups go first.
        for by in sorted(categories, key=lambda name: (self.counts(name)[1] > 2).sum()):
            self.keep([r for name in targets for r in self.of(name, True, GROUP_TRIES, by)])
        self.keep(list(self.restated()))
        return [excepted(rule, self.table).written(self.table.literal) for rule in self.kept]

    def restated(self) -> Iterator[Candidate]:
        """With a column that another rule gives from the same terms, beside or instead of them."""
        for rule, other in permutations(self.kept, 2):
            shared = [term for term in other.terms if term]
            is_new = other.column not in rule.names and len(rule.terms) + bool(rule.by) > 1
            if is_new and all(term in rule.terms for term in shared):
                # The terms are nearly alike, so one wrong cell would decide their weights.
                breaks = rule.test(self.cells)[1] | other.test(self.cells)[1]
                cells = self.cells.without(rule.column, breaks)
                for rest in (rule.terms, [term for term in rule.terms if term not in shared]):
                    terms = self.ordered([*rest, {other.column: 1}])
                    found = fit_identity(cells, rule.column, terms, rule.by)
                    if found and is_strict(found, self.cells, self.allowed):
                        yield found

    def categories(self) -> list[str]:
        """The columns that might each have a rate for each of their values: text first."""
        codes = [
            n
            for n in self.names
            if self.cells.columns[n].choices and self.cells.columns[n].step == 1
        ]
        sizes = {name: self.counts(name)[1] for name in self.cells.named(CATEGORY) + codes}
        return [
            name
            for name, counts in sizes.items()
            if 1 < (counts > 2).sum() <= MAX_GROUPS and counts.max() >= MIN_SAMPLE_ROWS
        ]

    def of(
        self, name: str, products: bool, n_tries: int, by: str = "", trim: bool = False
    ) -> Iterator[Candidate]:
        """Identities for one column. Each that is known loses a column, so that others show."""
        barred, rows = {name, by}, np.isfinite(self.cells[name])
        known = [rule for rule in self.kept if name in rule.names]
        values, counts = self.counts(by or name)
        largest = values[np.argsort(-counts, kind="stable")][: (counts >= MIN_SAMPLE_ROWS).sum()]
        for attempt in range(n_tries):
            for rule in known:
                if not barred & {rule.column, *rule.inputs} - {name}:
                    barred.add(
                        max({rule.column, *rule.inputs} - {name}, key=self.place.__getitem__)
                    )
            # What is computed tends to stand to the right of its inputs.
            pool = self.names[: self.place[name]] if attempt == 1 else self.names
            among = rows & (self.cells[by] == largest[attempt % len(largest)]) if by else rows
            n_rows = SAMPLE_ROWS
            if not products:  # A long sum among many columns shows only in many rows.
                n_rows += 2 * (min(len(pool), WIDE) if trim else len(pool))
            pool = [other for other in pool if other not in barred]
            terms = self.terms(name, self.draw(among, n_rows, attempt), pool, products, [], trim)
            if not terms or (by and not differs(self.cells, name, terms, among)):
                continue
            for found in filter(
                None, (self.identity(*f, by, pool) for f in self.forms(name, terms))
            ):
                known.append(found)
                yield found

    def forms(self, name: str, terms: list[Term]) -> Iterator[tuple[str, list[Term]]]:
        """As it is; and solved for its last number, which was likely computed from the rest."""
        yield name, terms
        names = [name, *(n for term in terms for n in term)]
        numbers = [n for n in names if self.cells.columns[n].kind == NUMBER]
        last = max(numbers, key=self.place.__getitem__, default=name)
        if {last: 1} in terms and names.count(last) == 1:
            yield last, self.ordered([{name: 1} if last in term else term for term in terms])

    def ordered(self, terms: list[Term]) -> list[Term]:
        terms = [{n: term[n] for n in sorted(term, key=self.place.__getitem__)} for term in terms]
        return sorted(terms, key=lambda term: [self.place[other] for other in term])

    def draw(self, among: np.ndarray, n_rows: int, attempt: int = 0) -> np.ndarray:
        """Rows with few gaps, but for every third attempt."""
        rows = self.rng.permutation(np.flatnonzero(among))[: n_rows * (10, 10, 1)[attempt % 3]]
        return rows[np.argsort(self.n_gaps[rows], kind="stable")[:n_rows]]

    def terms(
        self,
        name: str,
        rows: np.ndarray,
        pool: list[str],
        products: bool,
        start: list[Term],
        trim: bool = False,
    ) -> list[Term]:
        if len(rows) < MIN_SAMPLE_ROWS:
            return []
        places, own = np.array([self.place[other] for other in pool], int), self.place[name]
        if self.n_gaps[rows].any():
            gaps = np.isnan(self.matrix[rows]).take(places, axis=1)
            is_full = gaps.mean(axis=0) <= 0.05  # A column with a gap or two costs those rows.
            if (is_whole := ~gaps[:, is_full].any(axis=1)).mean() < 0.6:
                is_full = ~gaps.any(axis=0)
                is_whole = np.ones(len(rows), bool)
            rows = rows[is_whole]
            places = places[is_full]
        names, target = [self.names[k] for k in places], self.matrix[rows, own]
        if not names or not np.ptp(target) or not {n for t in start for n in t} <= set(names):
            return []
        inputs = self.matrix[rows].take(places, axis=1)

        def steps(other: str) -> np.ndarray:
            return self.steps[rows, self.place[other]] * self.is_rounded[self.place[other]]

        own_steps = np.maximum(self.steps[rows, own], self.cells.columns[name].coarse_step)
        sample = Sample(names, inputs, steps, target, own_steps)
        return self.ordered(find_terms(sample, products, start, trim))

    def identity(self, name: str, terms: list[Term], by: str, pool: list[str]) -> Candidate | None:
        dates = [n for term in terms for n in term if self.cells.columns[n].kind == DATE]
        if len(dates) + (self.cells.columns[name].kind == DATE) == 1:
            return None  # Only the time between two dates means anything.
        if (label := repr((name, terms, by))) not in self.tried:
            rule = fit_identity(self.cells, name, terms, by)
            rule = rule and self.completed(rule, pool)
            if rule and not is_strict(rule, self.cells, self.allowed):
                rule = excepted(rule, self.cells)
                rule = rule if rule.unless and is_strict(rule, self.cells, self.allowed) else None
            self.tried[label] = rule
        return self.tried[label]

    def completed(self, rule: Candidate, pool: list[str]) -> Candidate:
        """With any term that is 0 in most rows, such as a rare discount. The breaks show it."""
        pool = [n for n in dict.fromkeys([*pool, *rule.inputs]) if n != rule.column]
        for products in (False, True, True):
            applies, breaks = rule.but(rounding=RESULT).test(self.cells)
            if rule.by or breaks.sum() < (4 if products else 1):
                break
            rows = [self.draw(among, SAMPLE_ROWS * 2 // 3) for among in (breaks, applies & ~breaks)]
            terms = self.terms(rule.column, np.concatenate(rows), pool, products, rule.terms)
            is_new = terms and terms != rule.terms
            longer = fit_identity(self.cells, rule.column, terms, "") if is_new else None
            if (
                longer
                and longer.rounding == RESULT
                and longer.test(self.cells)[1].sum() < breaks.sum()
            ):
                rule = longer
        return rule

    def keep(self, found: list[Candidate]) -> None:
        """Choose anew among these and the earlier ones."""
        offers = list({repr(rule): rule for rule in self.kept + found}.values())
        if len(offers) == len(self.kept):
            return
        self.kept = []
        while offers:
            taken = {rule.column for rule in self.kept}
            best = min(offers, key=lambda rule: self.length(rule) + 0.6 * (rule.column in taken))
            offers.remove(best)
            if not self.follows(best):
                self.kept.append(best)

    def length(self, rule: Candidate) -> float:
        """Columns and weights cost most. Then come digits, divisions, signs and looser rounding."""
        powers = [power for term in rule.terms for power in term.values()]
        line = [w for w in rule.weights[0] if w]
        digits = sum(min(n_digits(w), n_digits(1 / w) + 0.5) for w in line if abs(w) != 1)
        leftward = sum(self.place[name] > self.place[rule.column] for name in rule.inputs)
        signs = sum(w < 0 for w in line) + 2 * sum(power < 0 for power in powers)
        return (
            len(rule.needs) + bool(rule.by) + 2 * bool(rule.unless)
            + 0.9 * len({abs(w) for w in line} - {1}) * (not rule.by)
            + 0.7 * (self.cells.columns[rule.column].kind == DATE)
            + 0.1 * (len(powers) + digits + signs)
            + 0.001 * len(rule.weights) + 0.5 * ROUNDINGS.index(rule.rounding or RESULT)
            + 0.25 * min(leftward, 2)
        )  # fmt: skip

    def follows(self, rule: Candidate) -> bool:
        """Whether it ties nothing new: at a row, its slopes are a mix of the kept rules' slopes."""
        related, names = list[Candidate](), set(rule.names)
        while more := [r for r in self.kept if r not in related and names & set(r.names)]:
            related += more
            names |= {name for other in more for name in other.names}
        if not related:
            return False
        keeps = np.all([np.not_equal(*r.test(self.cells)) for r in (rule, *related)], axis=0)
        if not keeps.any():
            return False
        cells, order = self.cells.take(np.flatnonzero(keeps)[:9]), sorted(names & set(self.names))
        slopes = np.zeros((len(cells), len(order), len(related) + 1))
        for k, each in enumerate((rule, *related)):
            slopes[:, order.index(each.column), k] = -1
            for name in each.inputs:
                slopes[:, order.index(name), k] = each.slope(cells, name)
        sizes = np.array([np.nanstd(self.cells[name]) for name in order])
        sizes *= [name not in rule.needs[len(rule.names) :] for name in order]
        sizes *= [not (rule.by and self.is_fixed_by(name, rule.by)) for name in order]
        rests = []
        for at_row in np.nan_to_num(slopes * sizes[:, None], posinf=0, neginf=0):
            own, others = at_row[:, 0], at_row[:, 1:] / (np.abs(at_row[:, 1:]).max(axis=0) + 1e-300)
            rest = own - others @ np.linalg.lstsq(others, own)[0]
            rests.append(np.abs(rest).max() / (np.abs(own).max() + 1e-300))
        return bool(np.median(rests) < INDEPENDENT)

    def is_fixed_by(self, name: str, by: str) -> bool:
        order = np.argsort(self.cells[by], kind="stable")
        is_pair = np.diff(self.cells[by][order]) == 0
        return bool((np.abs(np.diff(self.cells[name][order])[is_pair]) > 0).mean() < 0.05)


def excepted(rule: Candidate, cells: Cells) -> Candidate:
    """The result excuses a break only as a cap or a floor, and a term of a sum never does."""
    rule = rule.but(unless="")
    own, error, breaks = cells[rule.column], rule.errors(cells)[0], rule.test(cells)[1]
    for sign in (1, -1) if cells.columns[rule.column].kind == NUMBER else ():
        end = sign * np.nanmax(sign * own[np.isfinite(own)])
        is_held = breaks & (own == end)
        if is_held.sum() >= MIN_OWN_BREAKS and (sign * error[is_held] < 0).all():
            rule.unless = f"{symbol(rule.column)} = {literal(cells.literal(rule.column, end))}"
    is_sum = all(list(term.values()) in ([], [1]) for term in rule.terms) and len(rule.inputs) > 1
    return with_exceptions(rule, cells, [] if is_sum else rule.inputs, is_plain=True)


def learn_identities(cells: Cells, allowed: Allowance) -> list[Identity]:
    if len(cells.named(NUMBER, DATE)) < 2 or len(cells) < MIN_ROWS:
        return []
    search = Search(cells, allowed)
    return search.run() if len(search.names) > 1 else []
