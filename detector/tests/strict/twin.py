"""The gate, slowly and in exact arithmetic. A row is a mapping of texts; a rule is its entry."""

import re
from collections import defaultdict
from fractions import Fraction

RIGHT, UNCHECKED, EITHER, WRONG = range(4)  # Between half a unit and a whole, either is allowed.
NAME, NUMBER = r"\b(?!abs\b)[a-z]+\b", r"\d+(?:\.\d+)?"


class Excused(Exception):
    pass


def value(text, row):
    if any(row[name] == "" for name in re.findall(NAME, text)):
        raise Excused
    figures = {name: Fraction(row[name]) for name in re.findall(NAME, text)}
    try:
        return eval(re.sub(NUMBER, r'Fraction("\g<0>")', text), {"Fraction": Fraction}, figures)
    except ZeroDivisionError:
        raise Excused from None


def last_place(text):
    decimals = text.partition(".")[2]
    n_counting = len(decimals.rstrip("0"))
    if len(decimals) >= 2:
        n_counting = max(n_counting, 2)
    return Fraction(1, 10**n_counting)


def judge_expression(text, rule, row, table):
    try:
        if " = " not in text:
            return RIGHT if value(text, row) else WRONG
        name, formula = text.split(" = ")
        miss = abs(value(name, row) - value(formula, row))
    except Excused:
        return RIGHT
    unit = min(last_place(each[name]) for each in table if each[name])
    unit = Fraction(rule.get("rounded_to", unit))
    if miss >= unit:
        return WRONG
    return RIGHT if miss <= unit / 2 else EITHER


def is_excepted(rule, row):
    if "unless" not in rule:
        return False
    name, text = rule["unless"].split(" = ")
    return row[name] == text.strip('"')


def judge(rule, table):
    """A verdict for each row, or for each set of rows that are compared."""
    rows = [row for row in table if not is_excepted(rule, row)]
    if "not_null" in rule:
        return [WRONG if row[rule["not_null"]] == "" else RIGHT for row in rows]
    if "expression" in rule:
        return [judge_expression(rule["expression"], rule, row, table) for row in rows]
    if "expressions" in rule:
        found = []
        for row in rows:
            if row[rule["by"]] in rule["expressions"]:
                text = rule["expressions"][row[rule["by"]]]
                found.append(judge_expression(text, rule, row, table))
            elif row[rule["by"]]:
                found.append(UNCHECKED)
        return found
    if "unique" in rule:
        keys = [tuple(row[name] for name in rule["unique"]) for row in rows]
        return [WRONG if any(key) and keys.count(key) > 1 else RIGHT for key in keys]
    given = defaultdict(set, {key: {Fraction(gives)} for key, gives in rule["values"]})
    for row in rows:
        if row[rule["key"]] and row[rule["gives"]]:
            given[row[rule["key"]]].add(Fraction(row[rule["gives"]]))
    return [WRONG if len(values) > 1 else RIGHT for values in given.values()]


def statuses(rules, table):
    """Those that the gate may give."""
    verdicts = {verdict for rule in rules for verdict in judge(rule, table)}
    if WRONG in verdicts:
        return {1}
    unbroken = 2 if UNCHECKED in verdicts else 0
    return {unbroken, 1} if EITHER in verdicts else {unbroken}
