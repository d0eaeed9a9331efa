"""On random tables and rules, the gate gives the status of its exact twin."""

import os
import random
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest
import yaml

from detector.tests.strict import twin
from wrongcells.cli import main

N_CASES = int(os.environ.get("TWIN_CASES", 120))
FORMULAS = ["a + b", "a - b", "a * n", "a * rate", "a / n", "abs(a - b) * rate", "(a + b) / 12"]
COMPARISONS = ["a >= b", "a + b <= 2 * a", "a - b >= 0", "a * 3 >= b + b + b"]


def written(number, decimals):
    return f"{Decimal(round(number * 10**decimals)).scaleb(-decimals):f}"


def random_row(rng, formulas, decimals, is_long):
    size = 10 ** rng.choice([16, 18] if is_long else [3, 4, 6, 8, 13])
    b = rng.randrange(size, 2 * size)
    a = b + rng.choice([0, 1, 7, rng.randrange(size)])
    places = decimals if is_long else 2
    shop = rng.choice(list(formulas))
    row = {
        "shop": shop,
        "a": written(Fraction(a, 10**places), places),
        "b": written(Fraction(b, 10**places), places),
        "n": str(rng.randrange(9)),
        "rate": rng.choice(["0.2", "0.075", "0.19"]),
        "fee": {"east": "1.5", "west": "2", "north": "3"}[shop],
        "state": rng.choice(["open"] * 5 + ["void", "N/A"]),
        "y": "1",
    }
    with suppress(twin.Excused):
        row["y"] = written(twin.value(formulas[shop], row), decimals)
    return row


def spoil(rng, row):
    name = rng.choice(["y", "y", "y", "a", "b", "fee", "shop"])
    if rng.random() < 0.3 or not row[name]:
        row[name] = ""
    elif name == "shop":
        row[name] = "south"
    else:
        decimals = len(row[name].partition(".")[2])
        miss = Fraction(rng.choice([-1, 1, 2, 50]), 10**decimals)
        row[name] = written(Fraction(row[name]) + miss, decimals)


def random_case(rng):
    is_long, is_grouped = rng.random() < 0.2, rng.random() < 0.4
    choices = FORMULAS[:2] if is_long else FORMULAS
    formulas = dict.fromkeys(["east", "west", "north"], rng.choice(choices))
    if is_grouped:
        formulas = {shop: rng.choice(choices) for shop in formulas}
    decimals = rng.choice([0, 2] if is_long else [0, 1, 2, 2])
    table = [random_row(rng, formulas, decimals, is_long) for _ in range(rng.choice([2, 5, 30]))]
    for _ in range(rng.choice([0, 1, 1, 2])):
        spoil(rng, rng.choice(table[1:]))

    equation = {"expression": f"y = {formulas['east']}"}
    if is_grouped:
        shops = rng.sample(list(formulas), rng.choice([2, 3, 3]))
        equation = {"expressions": {s: f"y = {formulas[s]}" for s in shops}, "by": "shop"}
    if decimals == 2 and rng.random() < 0.3:
        equation["rounded_to"] = "0.01"
    comparisons = COMPARISONS[:3] if is_long else COMPARISONS
    others = [
        {"expression": rng.choice(comparisons)},
        {"expressions": {s: rng.choice(comparisons) for s in formulas}, "by": "shop"},
        {"key": "shop", "gives": "fee", "values": [["east", "1.5"]]},
        {"unique": ["shop", "b"]},
        {"not_null": "y"},
    ]
    rules = [equation, *rng.sample(others, rng.randrange(3))]
    for rule in rules:
        if rng.random() < 0.25:
            rule["unless"] = rng.choice(['state = "void"', 'state = "N/A"'])
    return rules, table


def test_the_gate_gives_the_status_of_its_twin(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    seen = Counter()
    for seed in range(N_CASES):
        rules, table = random_case(random.Random(seed))
        pd.DataFrame(table).to_csv("t.csv", index=False)
        Path("r.yaml").write_text(yaml.safe_dump({"rules": rules}, sort_keys=False))
        with pytest.raises(SystemExit) as end:
            main(["check", "t.csv", "--rules", "r.yaml", "--wrong-only", "--fail-on-flag"])
        printed = capsys.readouterr()
        assert "Flagged" in printed.out, (seed, printed.err)
        assert end.value.code in twin.statuses(rules, table), (seed, rules, printed)
        seen[end.value.code] += 1
    assert min(seen[status] for status in (0, 1, 2)) >= N_CASES / 20
