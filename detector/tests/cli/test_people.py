"""A column of people stays out of a rules file and a model."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from wrongcells.tables.labelled import read_table
from wrongcells.tables.options import Options
from wrongcells.tables.schema import Schema

FIRST = ["Isolde", "Tancred", "Ottilie", "Bram", "Saoirse"]
LAST = ["Quill", "van Aken", "O'Dowd", "Østby-Rahn"]
NAMES = [f"{first} {last}" for first in FIRST for last in LAST]
NUMBERS = [str(4_130_000_007 + 70_919_131 * k) for k in range(20)]
COMMON = ["anna", "ben", "carl", "diana", "emma", "frank", *FIRST, "Yevgenia", "Quentin"]
TOWNS = [f"{one} {other}" for one in ("East", "West", "Old", "Upper") for other in FIRST]


def repeated(values):
    return [values[k * 7 % len(values)] for k in range(200)] + values


@pytest.mark.parametrize(
    ("heading", "values", "is_private"),
    [
        *[(h, NAMES[:3], True) for h in ("patient", "Employee", "name", "full_name", "lastName")],
        *[(h, LAST, True) for h in ("surname", "Store Manager", "approved by", "Driver's name")],
        ("customer", ["ute", "kai"], True),
        ("seen", NAMES, True),
        ("seen", [name.upper() for name in NAMES], True),
        ("seen", [f"{last}, {first[0]}." for first in FIRST for last in LAST], True),
        ("seen", COMMON, True),
        ("seen", [f"{name} (HR)" for name in NAMES], True),
        ("seen", [f"{k} - {name}" for k, name in enumerate(NAMES)], True),
        ("seen", [f"{first}.{last}".lower() for first in FIRST for last in FIRST], True),
        ("seen", [f"Main Gate {k}" for k in range(20)], False),
        *[(h, LAST, True) for h in ("next_of_kin", "Team lead", "customer_last", "mechanic")],
        ("ref2", [f"({n[:3]}) {n[3:6]}-{n[6:]}" for n in NUMBERS], True),
        ("national_insurance", [f"QQ{n[:6]}C" for n in NUMBERS[:3]], True),
        ("seen", NAMES[:12], False),
        ("town", TOWNS, False),
        ("Product Name", TOWNS, False),
        ("customer_city", TOWNS, False),
        ("member", ["Yes", "No"], False),
        ("customer", ["new", "returning"], False),
        ("patient", ["18-24", "25-64", "65+"], False),
        *[(h, NUMBERS[:3], True) for h in ("social_security_number", "mobile", "NHS no")],
        ("employee_id", ["1", "2", "3"], True),
        ("ref2", NUMBERS, True),
        ("ref2", NUMBERS[:12], False),
        ("barcode", NUMBERS, False),
        ("budget", [str(10**7 * k) for k in range(10, 30)], False),
        ("passengers", ["120", "180", "250"], False),
        ("mobile", ["0", "1"], False),
    ],
)
def test_people_are_known_by_their_heading_or_their_cells(heading, values, is_private):
    table = pd.DataFrame({heading: repeated(values)})
    assert bool(Schema.learn(table, Options()).left_out) == is_private
    assert not Schema.learn(table, Options(categorical=[heading])).left_out


@pytest.fixture
def wages(ocgp):
    who = np.random.default_rng(0).integers(20, size=200)
    table = pd.DataFrame({"seen": np.array(NAMES)[who], "ref2": np.array(NUMBERS)[who]})
    table = table.assign(wage=2000 + who**3, team=np.array(["day", "night"])[who % 2])
    table.to_csv("t.csv", index=False)
    return table


@pytest.mark.parametrize(("command", "name"), [("rules", "r.yaml"), ("fit", "m.json")])
def test_a_file_holds_nobody_and_says_what_it_holds(ocgp, wages, command, name):
    said = ocgp(command, "t.csv", "-o", name).out
    assert said.endswith("It holds values of 'team', 'wage'.\n")
    assert not [each for each in (*FIRST, *NUMBERS) if each in Path(name).read_text()]
    said = ocgp(command, "t.csv", "-o", name, "--categorical", "seen").out
    assert "'seen'" in said and NAMES[0] in Path(name).read_text()


def test_what_a_person_gives_is_still_checked(ocgp, wages):
    wages.loc[9, "wage"] += 1
    wages.to_csv("t.csv", index=False)
    said = ocgp("check", "t.csv", "--wrong-only", "--fail-on-flag", status=1).out
    assert f"wage is {wages.wage[9]}, but where" in said


@pytest.mark.parametrize("columns", [["seen", "wage", "team"], ["seen", "team"]])
def test_the_study_still_takes_such_a_column(wages, columns):
    wages[columns].to_csv("t.csv", index=False)
    table = read_table({"path": "t.csv", "label": "team", "target": "day"})
    assert table["seen"].nunique() == 20 and "stand for people" in str(table.attrs["notes"])
    assert Schema.restore(table.attrs["schema"]).names("number", "category") == [columns[-2]]
