"""The code that a result depends on, found by following imports, and a digest of it."""

import ast
import hashlib
import json
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path

import ocgp
from ocgp.study.jobs.software import software_behind

PACKAGE = Path(ocgp.__file__).parent
# Only `to_python` uses the modules of this name, and no job calls it.
INERT = "export.py"


def imported_names(node: ast.AST, package: str) -> Iterator[str]:
    """Each dotted name that the code imports when it runs."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        relative = "." * node.level + (node.module or "")
        module = resolve_name(relative, package) if package else relative
        yield from (f"{module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "ocgp":
        yield f"ocgp.{node.attr}"
    elif not (isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")):
        for child in ast.iter_child_nodes(node):
            yield from imported_names(child, package)


def files_behind(name: str, root: Path) -> Iterator[Path]:
    """The module that holds a name, and the `__init__` of each package above it."""
    top, *parts = name.split(".")
    if top != "ocgp":
        return
    if parts and parts[0] in ocgp.HOMES:  # `ocgp` imports its public names on first use.
        parts = ocgp.HOMES[parts[0]].split(".")
    for depth in range(len(parts) + 1):
        place = root.joinpath(*parts[:depth])
        yield from filter(Path.is_file, [place / "__init__.py", place.with_suffix(".py")])


def source(path: Path) -> str:
    """A module's code, or that of a notebook's cells, less IPython's own commands."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".ipynb":
        return text
    cells = (cell["source"] for cell in json.loads(text)["cells"] if cell["cell_type"] == "code")
    return re.sub(r"(?m)^[%!].*", "", "\n".join(map("".join, cells)))


@cache
def names_in(path: Path, root: Path) -> set[str]:
    package = ".".join(path.relative_to(root.parent).parts[:-1]) if root in path.parents else ""
    return set(imported_names(ast.parse(source(path)), package))


@cache
def direct_imports(path: Path, root: Path) -> set[Path]:
    files = (file for name in names_in(path, root) for file in files_behind(name, root))
    return {file for file in files if file.name != INERT}


def imported_files(script: Path, root: Path = PACKAGE) -> list[str]:
    """The package's modules that a script uses."""
    found: set[Path] = set()
    waiting = [script]
    while waiting:
        new = direct_imports(waiting.pop(), root) - found
        found |= new
        waiting += new
    return sorted(map(str, found))


def digest(*paths: str | Path) -> str:
    """A hash of the files' content. As a rule's parameter, it sees an edit under an old date."""
    whole = hashlib.sha256()
    for path in filter(Path.is_file, map(Path, paths)):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:16]


def own_modules(names: Iterable[str]) -> list[Path]:
    """The files of a user's modules that are not installed, and of such ones that they import."""
    found: set[Path] = set()
    waiting, seen = list(names), {"", "ocgp", *sys.stdlib_module_names}
    while waiting:
        top = waiting.pop().partition(".")[0]
        if top not in seen and (spec := find_spec(top)):
            folders = map(Path, spec.submodule_search_locations or [])
            files = [file for f in folders for file in f.rglob("*.py")] or [Path(spec.origin or "")]
            own = [f for f in files if f.suffix == ".py" and "site-packages" not in f.parts]
            found |= set(own)
            waiting += [name for file in own for name in names_in(file, PACKAGE)]
        seen.add(top)
    return sorted(found)


@cache
def made_with(*paths: Path, modules: tuple[str, ...] = ()) -> str:
    """A digest of these files, our modules that they import, and the packages' versions."""
    code = [path for path in paths if path.suffix in (".py", ".ipynb")]
    imported = sorted({Path(file) for path in code for file in imported_files(path)})
    names = {name for path in [*code, *imported] for name in names_in(path, PACKAGE)}
    versions = json.dumps(software_behind([*names, *modules]), sort_keys=True)
    packages = hashlib.sha256(versions.encode()).hexdigest()[:16]
    return f"code {digest(*paths, *imported)}, packages {packages}"
