"""What a result depends on: the package's source files, the config and the installed versions."""

import ast
import platform
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import yaml

PACKAGE = Path(__file__).parents[1]


@cache
def direct_imports(path: Path) -> set[Path]:
    names = [
        name
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("ocgp")
        for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
    ]
    files = (PACKAGE.parent / f"{str(name).replace('.', '/')}.py" for name in names)
    return {file for file in files if file.is_file()}


def imported_files(script: Path) -> list[str]:
    """The package's modules that a script uses. As a rule's inputs, they make an edit rerun it."""
    found: set[Path] = set()
    waiting = [script]
    while waiting:
        new = direct_imports(waiting.pop()) - found
        found |= new
        waiting += new
    return sorted(map(str, found))


def versions() -> list[str]:
    installed = {f"{package.name}=={package.version}" for package in distributions()}
    return [f"python=={platform.python_version()}", *sorted(installed, key=str.lower)]


def save_record(config: dict[str, Any], config_path: str, versions_path: str) -> None:
    Path(config_path).write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
    Path(versions_path).write_text("\n".join(versions()) + "\n", encoding="utf-8")
