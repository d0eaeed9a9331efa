"""A declared rule means what it says, and each row is checked or said to be unchecked."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from wrongcells.tables import files, schema

GATE = ["--wrong-only", "--fail-on-flag"]
NS = 1_800_000_000_000_000_000


@pytest.fixture
def gate(ocgp):
    """The lines of the table are parted by bars, and those of the rule by semicolons."""

    def gate(rule, table, status, *flags):
        Path("t.csv").write_text(table.replace("|", "\n") + "\n", encoding="utf-8")
        text = rule.replace("; -", "\n  -").replace("; ", "\n    ")
        Path("r.yaml").write_text(f"rules:\n  - {text}\n", encoding="utf-8")
        printed = ocgp("check", "t.csv", "--rules", "r.yaml", *GATE, *flags, status=status)
        return printed.out + printed.err

    return gate


FEE, SUM = "expression: fee = sum * cut", "expression: c = a + b"
BY = "expressions: {UK: fee %s 0.1 * sum, IE: fee %s 0.3 * sum}; by: land"
MEANINGS = [
    (FEE, "sum,cut,fee|800.00,0.3,270.00|50.00,0.1,5.00", 1),
    (FEE + "; rounding: inputs", "sum,cut,fee|800.00,0.3,270.00|50.00,0.1,5.00", 0),
    (FEE + "; rounding: inputs", "sum,cut,fee|800.00,0.30,270.00|50.00,0.1,5.00", 1),
    (FEE + "; inputs_rounded_to: {cut: 0.1}", "sum,cut,fee|800.00,0.30,270.00", 0),
    (FEE, "sum,cut,fee|801,0.3,240.00|50,0.1,5.00", 1),
    (FEE, "sum,cut,fee|801,0.3,240|50,0.1,5", 0),
    (FEE, "sum,cut,fee|801,0.3,240.0|50,0.1,5.0", 0),
    (FEE, "sum,cut,fee|801,0.3,240|51,0.1,5.1", 1),
    (FEE + "; rounded_to: 1", "sum,cut,fee|801,0.3,240|51,0.1,5.1", 0),
    (FEE, "sum,cut,fee|8.0100,0.3,2.4000|5.1100,0.1,0.5100", 0),
    (FEE, "sum,cut,fee|1,0.333333333333333,0.333333333333333|9e5,0.333333333333333,300000", 0),
    (FEE + "; digits: {fee: 3}", "sum,cut,fee|4567,0.3,1370|4.567,0.3,1.37", 0),
    ("expression: fee / sum = 0.3", "sum,fee|800.00,244.00|10.01,3.00", 1),
    ("expression: fee / sum = 0.3", "sum,fee|800.00,240.00|10.01,3.00", 0),
    ("expression: fee = abs(sum * 0.3)", "sum,fee|-10.01,3.00", 0),
    (SUM, "a,b,c|0.1,0.2,0.30000000000000004|1.1,2.2,3.3000000000000003", 0),
    (SUM, "a,b,c|9000000000000.10,0.20,9000000000000.30|1.10,1.20,2.30", 0),
    (SUM, "a,b,c|9000000000000.10,0.20,9000000000000.31|1.10,1.20,2.30", 1),
    (SUM, "a,b,c|9000000000000.10,0.20,9000000000000.30|1.10,1.20,2.31", 1),
    ("expression: a + b <= c", "a,b,c|9000000000000.10,0.70,9000000000000.30", 1),
    (SUM, "a,b,c|700000000000000.10,0.20,700000000000000.30|1.10,1.20,2.30", 0),
    (SUM, "a,b,c|700000000000000.10,0.20,700000000000000.31|1.10,1.20,2.30", 1),
    (SUM, "a,b,c|-900000000000000.10,900000000000000.40,0.31", 1),
    ("expression: a + b <= c", "a,b,c|700000000000000.10,0.20,700000000000000.30", 0),
    ("key: b; gives: a", "a,b|900000000000.10,1|900000000000.10,1", 0),
    (FEE, f"sum,cut,fee|987654321987,7000003,{987654321987 * 7000003}", 0),
    (FEE, f"sum,cut,fee|987654321987,7000003,{987654321987 * 7000003 + 1}", 1),
    (SUM, f"a,b,c|{NS + 1},5,{NS + 6}", 0),
    (SUM, f"a,b,c|{NS + 1},5,{NS + 7}", 1),
    ("expression: b > a", f"a,b|{NS + 1},{NS + 2}", 0),
    (f"expression: a > {NS + 2}", f"a,b|{NS + 1},1", 1),
    ("expression: a > 0; - unique: a", f"a,b|{NS + 1},1|{NS + 2},2", 0),
    ("never_falls: a", f"a,b|{NS + 2},1|{NS + 1},2", 1),
    ("key: b; gives: a", f"a,b|{NS + 2},1|{NS + 1},1", 1),
    ("expression: b >= a", "a,b|2025-05-05 10:00:00.000000020,2025-05-05 10:00:00.000000010", 1),
    (BY % ("!=", "!="), "land,sum,fee|UK,50,5|IE,50,1", 1),
    (BY % ("<=", "<"), "land,sum,fee|UK,50,4|IE,50,1", 0),
    (BY % ("=", ">"), "land,sum,fee|UK,50,5|IE,50,1", 1),
    ('expressions: {a: s = "on", b: s = "off"}; by: k', "k,s|a,on|b,on", 1),
    ("expression: b >= a", f"a,b|{NS}.25,{NS}.10", 1),
    ("expression: day > 2021", "k,day|a,2021-08-01", 1),
    ("expression: day <= 2021", "k,day|a,2021-12-31 23:00", 0),
    ('expression: day = "2021-02"', "k,day|a,2021-02-28", 0),
    ("expression: day in (2020, 2021)", "k,day|a,2021-08-01", 0),
    ("expression: day + 1 <= 2021-08-02", "k,day|a,2021-08-01 09:00", 0),
    ("accepted_values: {column: day, values: [2021]}", "k,day|a,2021-08-01", 0),
    ("key: day; gives: n; values: [[2021, 4]]", "day,n|2021-08-01,5|2022-08-01,5", 1),
    ("key: day; gives: n; values: [[2021, 4]]", "day,n|2021-08-01,4|2022-08-01,5", 0),
    ("date: day; day_first: true", "day,n|08/25/2021,1|08/26/2021,1|08/27/2021,1", 1),
    ("date: day; day_first: true", "day,n|2021-08-25,1|2021-08-26,1|2021-08-27,1", 0),
    ("expression: 24 * (b - a) <= 8", "a,b|07:00,19:00|08:00,09:00", 1),
    ('expression: at >= "7:00"', "k,at|a,06:30|b,08:00", 1),
    (
        "expression: b - a <= 60",
        "a,b|" + "|".join(f"17000{k:03}00,17000{k:03}90" for k in range(20)),
        1,
    ),
    ("expression: ts < 2024-01-01", "k,ts|a,1700000000|b,1700000009|c,1800000000", 1),
    ("expression: b >= a; unless: b is null", "a,b|2021-08-01,", 0),
    ('expression: mark != "n/a"', "k,mark|a,5|b,N/A", 1),
    ('expression: mark != "n/a"', "k,mark|a,5|b,|c,NULL", 0),
    ("expression: n != 0", "k,n|a,0.00|b,2.00|c,3.00|d,4.00|e,?x", 1),
    ('expression: note != ""', "k,note|a,fine|b,", 1),
    ('unique: k; unless: note = "NULL"', "k,note|a,fine|a,NULL|b,poor", 0),
    ("expressions: {N/A: fee = 0 * sum, UK: fee = sum}; by: to", "to,sum,fee|UK,5,5|N/A,5,5", 1),
    ("key: to; gives: fee; values: [[N/A, 0]]", "to,fee|UK,5|N/A,5", 1),
    ("accepted_values: {column: n, values: [4, 5, null, ~]}", "k,n|a,4|b,|c,5.00", 0),
    ("unique: [k, n]", "k,n,x|a,,1|a,,2|a,3,3", 1),
    ("unique: [k, n]", "k,n,x|,,1|,,2|a,3,3|a,,4|,3,5", 0),
    ("key: k; gives: n; values: [[a, 1]]", "k,n|a,1|b,2|b,3", 1),
    ("key: k; gives: n; values: [[a, 1]]", "k,n|a,1|b,2|b,2|c,3", 0),
    ("expression: c = a / b", "a,b,c|1,0,5|,2,5", 0),
    ("unique: Lot  # one of each", "Lot,Lot #|a,1|b,1", 0),
    ("unique: 'Lot #'", "Lot,Lot #|a,1|b,1", 1),
]


@pytest.mark.parametrize(("rule", "table", "status"), MEANINGS)
def test_a_rule_means_what_it_says(gate, rule, table, status):
    assert "Flagged" in gate(rule, table, status)


@pytest.mark.parametrize(
    ("rule", "table", "message"),
    [
        ("expression: day >= 2021-03", "k,day|a,2021-08-01", 'a month as "2024-01"'),
        ("expression: day >= 202103", "k,day|a,2021-08-01", "no date, such as 2024-01-31"),
        ("expression: day >= 12345", "k,day|a,2021-08-01", "day is a date, and cannot"),
        ("expression: day + 7 > 2021", "k,day|a,2021-08-01", "which is a number"),
        ('expression: day > "09:00"', "k,day|a,2021-08-01 10:00", "which is a time of day"),
        ("expression: at > 2021-01-01", "k,at|a,10:00|b,11:00", "at is a time of day"),
        ('expression: n < "2021-01-01"', "k,n|a,44000", "needs a date format"),
        ("expression: n <= day", "n,day|44000,2021-08-01", "n is a number"),
        ("expression: n = day + 3", "n,day|44000,2021-08-01", "n is a number"),
        ("expression: day * n > 0", "n,day|4,2021-08-01", "computes with a date"),
        ("expressions: {a: n < 2021-01-01}; by: k", "k,n|a,4", "n is a number"),
        ('expression: n < "N/A"', "k,n|a,4", "only = and != can"),
        ("not_far: {column: n, usual: [1, 2], limits: [0, 2021-01-01]}", "k,n|a,4", "be numbers"),
        ("unique: Lot #", "Lot,Lot #|a,1|b,1", "cuts the name 'Lot #'"),
        ("unique: Lot #", "Lot,Lot#|a,1|b,1", "cuts the name 'Lot#'"),
        ("expression: b - a <= 8", "a,b|07:00,19:00|08:00,09:00", "write 24 * (b - a)"),
        ("key: k; gives: day; values: [[a, 2021]]", "k,day|a,2021-08-01", "2021 has many"),
        ("expression: n > Lot #2", "Lot,Lot #2,n|1,5,3", "cuts the name 'Lot #2'"),
        ("expressions: {a: n > 0, A: n < 0}; by: k", "k,n|a,4", "differ only in letter case"),
    ],
)
def test_what_a_rule_cannot_mean_is_refused_with_its_line(gate, rule, table, message):
    said = gate(rule, table, 2)
    assert "r.yaml, line 2: " in said and message in said


def test_a_rule_may_name_its_owners_mark_for_a_gap(gate):
    gate("expression: n != -99", "k,n|a,5|b,-99", 1, "--na-values", "-99")
    gate("not_null: n; unless: n = -99", "k,n|a,5|b,-99", 0, "--na-values", "-99")


def test_a_finding_names_the_setting_that_would_excuse_it(gate):
    said = gate(FEE, "sum,cut,fee|800.00,0.3,270.00|800.00,0.3,900.00", 1).splitlines()
    assert ["`rounding: inputs` would excuse it" in line for line in said[1:3]] == [True, False]
    assert "`rounded_to: 0.01` would" in gate(FEE, "sum,cut,fee|8.01,0.3,2.4|1.01,0.3,0.303", 1)


@pytest.mark.parametrize(
    ("rule", "table", "message"),
    [
        (BY % ("=", "="), "land,sum,fee|UK,50,5|MT,50,1", "no expression where 'land' is 'MT'"),
        (BY % ("<", "<"), "land,sum,fee|UK,50,4|MT,50,1", "no expression where 'land' is 'MT'"),
        ("expression: a > 0; - key: b; gives: a", f"a,b|{NS + 2},1|{NS + 1},1", "are too long"),
        ("expression: b = a ** 0.5", "a,b|4,2|-4,2", "1 row was not checked"),
        ("expression: b > a ** 0.5", "a,b|4,3|-4,2", "1 row was not checked"),
        ("expression: b >= a", "a,b|02/06/2021,01/07/2021", "whether the day or the month"),
    ],
)
def test_rows_that_no_rule_checked_give_status_2(gate, rule, table, message):
    assert message in gate(rule, table, 2)


HEAD, ROWS = "no,town,kg,cost", "1,Leek,2,3.50|2,Bude,1,4.25|3,Ely,5,1.75"


@pytest.mark.parametrize(
    ("table", "status"),
    [
        (f"{HEAD}|{ROWS}|Market Rasen,,,|4,Rye,1,2.25", 2),
        (f"{HEAD}|{ROWS}|Market Rasen|4,Rye,1,2.25", 2),
        (f"{HEAD}|{ROWS}|,Stow on the Wold,,", 2),
        (f"{HEAD}|{ROWS}||No number,Market Rasen,not weighed,free", 2),
        (f"{HEAD}|,Rye,some,gratis|{ROWS}", 2),
        (f"{HEAD}|,,unknown,tbc|{ROWS}", 2),
        (f"{HEAD}|,Rye,-,-|{ROWS}", 2),
        (f"{HEAD}|,,two,ten|{ROWS}", 2),
        (f"{HEAD}|{ROWS}|Stow on the Wold|4,Rye,1,2.25", 2),
        (f"{HEAD}|{ROWS}|Note Farm,,,", 2),
        (f"{HEAD}|{ROWS}|Printed Goods Ltd,,,", 2),
        (f"{HEAD}|{ROWS}|Printed on 3 May,,,|Page 1 of 1,,,", 0),
        (f"Deliveries in May||{HEAD}|{ROWS}", 0),
        (f"{HEAD}|,,kg,EUR|{ROWS}", 0),
        (f"{HEAD}|,,stone,guineas|{ROWS}", 0),
        (f"{HEAD}|#,name,(net),£/kg|{ROWS}", 0),
        (f"{HEAD}|{ROWS}|Total,,8,9.50", 0),
        (f"{HEAD}|{ROWS}|,,,|4,Rye,1,2.25||", 0),
        (f"{HEAD}|{ROWS}||Market Office,,,|Second floor,,,", 0),
        (f"{HEAD}|{ROWS}|Source: our depot,,,", 0),
        (f"{HEAD}|{ROWS}|* before tax", 0),
        (f"{HEAD}|{ROWS}|Weights are as the driver gave them.,,,", 0),
        ("cost|3.50||4.25", 2),
        ('cost|3.50|4.25|""', 2),
        ("cost|3.50|4.25||", 0),
    ],
)
def test_a_skipped_line_that_may_be_a_bad_row_is_unchecked(gate, table, status):
    said = gate("not_null: cost; - number: cost", table, status)
    assert ("may hold a row that breaks" in said) == bool(status)


def test_a_skipped_line_that_breaks_no_rule_passes(gate):
    assert "a remark" in gate("expression: cost > 0", f"{HEAD}|{ROWS}|Market Rasen,,,", 0)


def test_score_looks_at_every_chunk_and_at_skipped_lines(ocgp, model, today, monkeypatch):
    monkeypatch.setattr(files.Source.chunks, "__defaults__", (1,))
    table = today.assign(fee=today.volts.round())
    Path("r.yaml").write_text("rules:\n- expression: fee = 1 * volts\n- not_null: amps")

    def score(status, last_line=""):
        Path("t.csv").write_text(table.to_csv(index=False, sep=";", decimal=",") + last_line)
        return ocgp("score", model, "t.csv", "--rules", "r.yaml", *GATE, status=status)

    score(0)
    assert "line 252 may hold a row" in score(2, "Late Delivery\n").err
    table.loc[249, ["volts", "fee"]] = 12.5
    assert "  rows  1-" in score(1).out


def test_a_rules_file_holds_the_order_of_day_and_month(ocgp, gate):
    start = pd.Series(pd.date_range("2021-01-01", periods=90))
    end = start + pd.to_timedelta(np.arange(90) % 6, "D")
    table = pd.DataFrame({"start": start, "end": end, "n": np.arange(90) ** 2 % 17})
    table.to_csv("first.csv", index=False, date_format="%d/%m/%Y")
    ocgp("rules", "first.csv", "-o", "learnt.yaml")
    early = "start,end,n|01/07/2021,02/06/2021,4"
    rule = "expression: end >= start; - date: start; day_first: "
    gate(rule + "false", early, 0)
    gate(rule + "true", early, 1)
    ocgp("check", "t.csv", "--rules", "learnt.yaml", *GATE, status=1)
    gate("expression: end >= start", early.replace("/", "."), 1)


def test_a_text_that_aliases_repeat_is_refused(gate):
    values = ", ".join(["&long " + "x" * 30_000, *["*long"] * 100])
    assert "over the limit of 2 MB" in gate(f"accepted_values: k; values: [{values}]", "k,n|a,1", 2)


def test_columns_that_no_rule_names_are_not_looked_at(gate, monkeypatch):
    decide, looked_at = schema.decide, []
    monkeypatch.setattr(schema, "decide", lambda n, *r: looked_at.append(n) or decide(n, *r))
    said = gate("unique: f", "a,b,c,d,e,f|1,2,3,4,5,6|1,2,3,4,5,6|1,2,3,4,0,6", 1)
    assert looked_at == ["a", "b", "c", "f"]
    assert said.count("repeats row 1 in every column") == said.count("should be unique") == 1
