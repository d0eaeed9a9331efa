"""A reader can take in each cell of a notebook at a glance, and change it."""

import ast

import nbformat
import pytest

from tests.conftest import ROOT

LONGEST = 40
USUAL = 20  # lines


@pytest.fixture(params=sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def cells(request):
    notebook = nbformat.read(request.param, as_version=4)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_no_cell_is_long(cells):
    assert [cell.source for cell in cells if len(cell.source.splitlines()) > LONGEST] == []


def test_most_cells_are_short(cells):
    short = [cell for cell in cells if len(cell.source.splitlines()) < USUAL]
    assert len(short) > len(cells) / 2


def test_each_assert_says_what_it_guards(cells):
    nodes = (node for cell in cells for node in ast.walk(ast.parse(cell.source)))
    asserts = (node for node in nodes if isinstance(node, ast.Assert))
    assert [ast.unparse(node) for node in asserts if node.msg is None] == []


def test_no_output_is_stored(cells):
    assert [cell.source for cell in cells if cell.outputs or cell.execution_count] == []
