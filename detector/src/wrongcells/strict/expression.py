"""Arithmetic and comparison of columns. Python's parser gives the tree; nothing runs as code."""

import ast
import re
from collections.abc import Callable
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from ocgp.cells.text import quoted
from ocgp.errors import InputError
from wrongcells.strict import arithmetic
from wrongcells.strict.arithmetic import Figure
from wrongcells.strict.cells import Cells, Value, as_number, is_number, period
from wrongcells.tables.schema import DATE

MAX_TOKENS = 800
WORDS = {word: word for word in ("and", "or", "not", "in", "is")} | {"null": "None"}
SIGNS = {"=": "==", "<>": "!=", "^": "**", "[": "(", "]": ")", "≤": "<=", "≥": ">=", "≠": "!="}
ISO_DATE = r"\d{4}-\d\d-\d\d"
BARE_NUMBER = r"(?:0|[1-9]\d*)(?:\.\d+)?"  # With a first zero or in quotes, it is a code.
TOKEN = re.compile(
    rf"(?P<date>(?<![*/])(?!{ISO_DATE})"  # It would be taken for arithmetic.
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?(?P<mark>[-/.])\d\d?(?P=mark)\d{2,4}"
    r"|(?:19|20)\d\d(?:-1[0-2]|[-/]0[1-9])|0[1-9][-/](?:19|20)\d\d)\b)|"
    r"""(?P<value>"(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”|\d{4}-\d\d-\d\d|(?i:true|false)\b"""
    r"|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?P<function>(?i:abs)(?=\s*\())"
    r"|(?P<name>`(?:[^`]|``)+`|[^\W\d]\w*)|(?P<sign>\*\*|[<>!=]=|<>|[-+*/^()<>=,\[\]≤≥≠])|\S"
)
ARITHMETIC: dict[type, Callable[..., Figure]] = {
    ast.Add: arithmetic.add, ast.Sub: arithmetic.subtract, ast.Mult: arithmetic.multiply,
    ast.Div: arithmetic.divide, ast.Pow: arithmetic.power, ast.USub: arithmetic.negative,
    ast.UAdd: arithmetic.positive,
}  # fmt: skip
OPERATORS: dict[type, Callable[..., np.ndarray]] = {
    ast.Eq: np.equal, ast.NotEq: np.not_equal, ast.Lt: np.less, ast.LtE: np.less_equal,
    ast.Gt: np.greater, ast.GtE: np.greater_equal,
}  # fmt: skip


def symbol(name: str) -> str:
    is_plain = re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in (*WORDS, "true", "false")
    return name if is_plain else "`" + name.replace("`", "``") + "`"


def literal(value: Value) -> str:
    return '"' + value.replace('"', '""') + '"' if isinstance(value, str) else repr(value)


def unquoted(token: str) -> str:
    return token[1:-1].replace(token[0] * 2, token[0]) if token[0] in "`\"'“" else token


def renamed(text: str, rename: Callable[[str], str]) -> str:
    def replaced(token: re.Match[str]) -> str:
        is_column = token["name"] and token[0].lower() not in WORDS
        return symbol(rename(unquoted(token[0]))) if is_column else token[0]

    return TOKEN.sub(replaced, text)


class Expression:
    """A comparison, or several with `and`, `or` and `not`. The tree's leaves are its tokens."""

    def __init__(self, text: str) -> None:
        self.columns: dict[str, str] = {}
        self.numeric: set[str] = set()  # the columns that must hold numbers or dates
        leaves, source = list[str](), list[str]()
        for token in TOKEN.finditer(text):
            word = token[0].lower()
            if token["sign"] or token["function"] or word in WORDS:
                source.append((SIGNS | WORDS).get(word, word))
            elif token["date"]:
                raise InputError(
                    f'write the date {word} in the form 2024-01-31, or a month as "2024-01".'
                )
            elif token.lastgroup:
                self.columns |= {token[0]: unquoted(token[0])} if token["name"] else {}
                source.append(f"_{len(leaves)}")
                leaves.append(token[0])
            else:
                hint = "is not closed" if word in "`\"'“" else "has no place in an expression"
                cure = "A name with a sign goes in backticks, and a text in quotes."
                cure += " If it has a #, put single quotes around it all." * ("closed" in hint)
                raise InputError(f"{quoted(word)} {hint}, in {quoted(text)}. {cure}")
        if len(source) > MAX_TOKENS:
            raise InputError(f"the expression is over the limit of {MAX_TOKENS} words and signs.")
        try:
            self.tree = ast.parse(" ".join(source), mode="eval").body
            for node in ast.walk(self.tree):
                if isinstance(node, ast.Name) and node.id != "abs":
                    node.id = leaves[int(node.id[1:])]
            self.check(self.tree, is_truth=True)
        except (SyntaxError, RecursionError, MemoryError):
            raise InputError(
                f"{quoted(text)} is no comparison, such as total = net + tax. A name with a space "
                "or a sign goes in backticks, a number has a decimal point, and the only function "
                "is abs."
            ) from None
        self.names = list(dict.fromkeys(self.columns.values()))
        if not self.names:
            raise InputError(
                f"{quoted(text)} names no column. A name goes in backticks, not quotes."
            )

    def check(self, node: ast.expr, is_truth: bool = False, may_be_text: bool = False) -> None:
        """Refuse all that `truth` and `value` do not know."""
        parts: list[ast.expr] = []
        match node:
            case ast.BoolOp(values=parts) if is_truth:
                pass
            case ast.UnaryOp(ast.Not(), part) if is_truth:
                parts = [part]
            case ast.Compare(left, [ast.Is() | ast.IsNot()], [ast.Constant(None)]) if is_truth:
                parts, is_truth, may_be_text = [left], False, True
            case ast.Compare(left, [ast.In() | ast.NotIn()], [right]) if is_truth:
                parts, is_truth, may_be_text = [left, *choices(right)], False, True
            case ast.Compare(left, ops, rest) if is_truth and {*map(type, ops)} <= {*OPERATORS}:
                parts, is_truth = [left, *rest], False
                is_flat = all(isinstance(part, ast.Name) for part in parts)
                may_be_text = is_flat and {*map(type, ops)} <= {ast.Eq, ast.NotEq}
            case ast.Name(token) if not is_truth:
                self.numeric |= (
                    {self.columns[token]} if self.name(node) and not may_be_text else set()
                )
            case ast.BinOp(left, op, right) if not is_truth and type(op) in ARITHMETIC:
                parts, may_be_text = [left, right], False
            case ast.UnaryOp(ast.USub() | ast.UAdd(), part) if not is_truth:
                parts, may_be_text = [part], False
            case ast.Call(ast.Name("abs"), [part], []) if not is_truth:
                parts, may_be_text = [part], False
            case _:
                raise SyntaxError
        for part in parts:
            self.check(part, is_truth, may_be_text)

    def name(self, node: ast.AST) -> str:
        """Of the column, if the node is nothing more."""
        return self.columns.get(getattr(node, "id", ""), "")

    def literal(self, node: ast.AST) -> str | None:
        """The number, date or text, if the node is nothing more."""
        match node:
            case ast.UnaryOp(ast.USub(), ast.Name(token)):
                if token[0].isdigit() and is_number(token):
                    return f"-{token}"
        is_literal = isinstance(node, ast.Name) and not self.name(node) and node.id != "abs"
        return unquoted(node.id) if is_literal else None  # type: ignore[attr-defined]

    def names_in(self, *nodes: ast.expr) -> list[str]:
        return [name for node in nodes for part in ast.walk(node) if (name := self.name(part))]

    @property
    def sides(self) -> tuple[ast.expr, type, ast.expr] | None:
        """Of a single comparison."""
        match self.tree:
            case ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
                return left, type(op), right
        return None

    def figure(self, node: Any, cells: Cells, beside: str = "") -> Figure:
        """A text or a date is read as a value of the column that it stands `beside`."""
        match node:
            case ast.BinOp(left, op, right):
                return ARITHMETIC[type(op)](self.figure(left, cells), self.figure(right, cells))
            case ast.UnaryOp(op, part):
                return ARITHMETIC[type(op)](self.figure(part, cells))
            case ast.Call(_, [part]):
                return arithmetic.absolute(self.figure(part, cells))
        if name := self.name(node):
            return Figure.of(cells[name], cells.rest(name))
        text = unquoted(node.id)
        value = cells.encode(beside, [text]) if beside else np.array([as_number(text)])
        is_long = re.fullmatch(r"\d{16,30}", text) and value[0] == float(text)
        rest = np.array([float(int(text) - int(value[0]))]) if is_long else None
        return Figure(*(np.broadcast_to(part, len(cells)) for part in Figure.of(value, rest)))

    def value(self, node: Any, cells: Cells, beside: str = "") -> np.ndarray:
        return self.figure(node, cells, beside).total

    def lead(self, cells: Cells, left: ast.expr, right: ast.expr) -> Figure:
        """How far the left side is above the right."""
        beside = self.name(left) or self.name(right)
        one = self.figure(left, cells, beside)
        other = self.figure(right, cells, beside)
        return arithmetic.subtract(one, other)

    def float32_noise(self, cells: Cells, left: ast.expr, right: ast.expr) -> np.ndarray:
        """How far the lead may be from that of the figures which its float32 stand for."""
        found = np.zeros(len(cells))
        for name in dict.fromkeys(self.names_in(left, right)):
            if (noise := cells.noise(name)) is not None:
                moved = self.lead(cells.changed({name: cells[name] + noise}), left, right)
                shift = moved.total - self.lead(cells, left, right).total
                found += arithmetic.or_zero(np.abs(shift))
        return found

    def is_excused(self, cells: Cells) -> np.ndarray:
        """Whether a row has a gap, a word or a division by 0. Words are other rules' business."""
        found = ~np.all([np.isfinite(cells[name]) for name in self.names], axis=0)
        for node in ast.walk(self.tree):
            match node:
                case ast.BinOp(_, ast.Div(), divisor):
                    found |= self.value(divisor, cells) == 0
                case ast.BinOp(base, ast.Pow(), exponent):
                    found |= (self.value(base, cells) == 0) & (self.value(exponent, cells) < 0)
        return found

    def truth(self, cells: Cells, node: Any = None, margin: float = 0) -> np.ndarray:
        """1 where it holds, 0 where it does not, and NaN where a gap leaves that open."""
        match node := node or self.tree:
            case ast.BoolOp(op, parts):
                return connected([self.truth(cells, p, margin) for p in parts], type(op) is ast.Or)
            case ast.UnaryOp(_, part):
                return 1 - self.truth(cells, part)
            case ast.Compare(left, [ast.Is() | ast.IsNot() as op]):
                return 1.0 * (np.isnan(self.value(left, cells)) == (type(op) is ast.Is))
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [right]):
                each = [self.compare(cells, left, ast.Eq, choice) for choice in choices(right)]
                found = connected(each, True)
                return found if type(op) is ast.In else 1 - found
        pairs = zip(pairwise([node.left, *node.comparators]), map(type, node.ops), strict=True)
        return connected([self.compare(cells, a, op, b, margin) for (a, b), op in pairs], False)

    def compare(
        self, cells: Cells, left: ast.expr, op: type, right: ast.expr, margin: float = 0
    ) -> np.ndarray:
        columns = [cells.columns[name] for name in map(self.name, (left, right)) if name]
        if len({column.is_text for column in columns}) > 1:
            raise InputError(f"{ast.unparse(left)} and {ast.unparse(right)} hold unlike values.")
        is_equality = op in (ast.Eq, ast.NotEq)
        cells = self.as_named(self.as_named(cells, left, op, right), right, op, left)
        lead = self.days_beyond(cells, left, right)
        slack = np.full(1, margin if is_equality else 0.0)
        if lead is None:
            figure = self.lead(cells, left, right)
            lead = figure.total
            slack = slack + self.float32_noise(cells, left, right)
            if computes(left) or computes(right):
                slack += figure.noise
                if columns and is_equality:
                    slack += 0.999 * columns[0].last_place
        lead = np.where(np.abs(lead) <= slack, 0, lead)
        lead += margin * (-1 if op in (ast.Lt, ast.LtE) else op in (ast.Gt, ast.GtE))
        is_known = np.isfinite(lead)
        if np.isinf(lead).any():  # A division by 0 gives infinity, and so does a word.
            names = self.names_in(left, right)
            is_known |= np.isinf(lead) & np.all([np.isfinite(cells[n]) for n in names], axis=0)
        return np.where(is_known, OPERATORS[op](lead, 0), np.nan)

    def as_named(self, cells: Cells, one: ast.expr, op: type, other: ast.expr) -> Cells:
        """If one side is a column: with the other's value in each cell that spells it."""
        name = self.name(one)
        text = self.literal(other)
        if not name or text is None:
            return cells
        if cells.is_gap_word(text) and op in (ast.Eq, ast.NotEq):
            return cells.changed({name: cells.naming(name, [text])})
        if cells.is_gap_word(text) and not is_number(text):
            raise InputError(f"{quoted(text)} is a gap, so only = and != can compare it.")
        if cells.columns[name].is_text and re.fullmatch(BARE_NUMBER, getattr(other, "id", "")):
            return cells.changed({name: cells.numbering(name, text)})
        return cells

    def days_beyond(self, cells: Cells, left: ast.expr, right: ast.expr) -> np.ndarray | None:
        """The lead, if one side is a year, a month or a date. It stands for all its moments."""
        for one, other, sign in ((left, right, 1), (right, left, -1)):
            text = self.literal(other)
            name = self.name(one)
            if text is None:
                continue
            is_dated = cells.columns[name].kind == DATE if name else not is_number(text)
            if is_dated and (ends := period(text)):
                day = np.floor(self.figure(one, cells).value)
                return sign * (day - np.clip(day, *ends))
        return None


def computes(node: ast.expr) -> bool:
    return any(isinstance(part, ast.BinOp) for part in ast.walk(node))


def choices(node: ast.expr) -> list[ast.expr]:
    """What follows `in`. An empty list stays as it is, and so is refused."""
    return getattr(node, "elts", None) or [node]


def connected(truths: list[np.ndarray], is_or: bool) -> np.ndarray:
    """One part that settles it is enough, whatever gaps the others have."""
    settled = reduce(np.logical_or, [truth == is_or for truth in truths])
    return np.where(settled, float(is_or), reduce(np.maximum, truths))


parse = lru_cache(4096)(Expression)
