"""The source files that a script or a notebook runs: itself, and whatever it imports, in turn."""

import ast
import json
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ocgp import HOMES


def sources(starts: Iterable[Path], places: dict[str, Path]) -> list[Path]:
    """`places` has the folder that holds each top-level module that is to be followed."""
    found: set[Path] = set()
    waiting = list(starts)
    while waiting:
        path = waiting.pop()
        if path in found:
            continue
        found.add(path)
        for name in imported_names(path):
            if file := file_of(name, places):
                waiting.append(file)
    return sorted(found)


def places_of(packages: Iterable[str], folders: Iterable[Path]) -> dict[str, Path]:
    """For some installed packages, and for every module in some folders."""
    places = {path.stem: folder for folder in folders for path in folder.iterdir()}
    for name in packages:
        spec = find_spec(name)
        if spec and spec.origin:
            places[name] = Path(spec.origin).parents[1]
    return places


def file_of(name: str, places: dict[str, Path]) -> Path | None:
    """The module that defines a dotted name, if it lies in one of the places."""
    parts = name.split(".")
    if parts[0] == "ocgp" and parts[-1] in HOMES and len(parts) == 2:
        parts = HOMES[parts[-1]].split(".")
    if parts[0] not in places:
        return None
    while parts:
        module = places[parts[0]].joinpath(*parts)
        for file in (module.with_suffix(".py"), module / "__init__.py"):
            if file.is_file():
                return file
        parts.pop()
    return None


@cache
def imported_names(path: Path) -> list[str]:
    text = path.read_bytes()
    if path.suffix != ".ipynb":
        return list(imports(ast.parse(text, path)))
    cells = json.loads(text)["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    lines = "\n".join(code).splitlines()
    without_magics = "\n".join(line for line in lines if not line.startswith(("%", "!")))
    return list(imports(ast.parse(without_magics, path)))


def imports(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from imports(child)


def files_of_estimator(name: str, places: dict[str, Path]) -> list[Path]:
    """The code of a user's baseline, unless it is another installed package's."""
    if file := file_of(name, places):
        return sources([file], places)
    spec = find_spec(name.partition(".")[0])
    if not spec or "site-packages" in (spec.origin or ""):
        return []
    if not spec.submodule_search_locations:  # A single file may import those beside it.
        module = Path(spec.origin or "")
        return [*sources([module], places), *module.parent.glob("*.py")]
    files = [path for folder in spec.submodule_search_locations for path in Path(folder).rglob("*")]
    files = [path for path in files if path.is_file() and "__pycache__" not in path.parts]
    return [*sources((path for path in files if path.suffix == ".py"), places), *files]
