"""Python source in which a user's names and values stay text."""

import ast
from keyword import iskeyword
from textwrap import indent
from typing import Any

WIDTH = 88
# By the name that each one binds, in groups. The first group is for values that YAML can hold.
IMPORTS = [
    {"datetime": "datetime", "inf": "math", "nan": "math"},
    {
        "np": "numpy",
        "IsolationForest": "sklearn.ensemble",
        "NearestNeighbors": "sklearn.neighbors",
        "MinMaxScaler": "sklearn.preprocessing",
        "StandardScaler": "sklearn.preprocessing",
        "NuSVC": "sklearn.svm",
        "OneClassSVM": "sklearn.svm",
    },
    {
        "OneClassGP": "ocgp",
        "PooledGP": "ocgp",
        "WeightedOneClassSVM": "ocgp",
        "read_table": "ocgp",
        "sample_outliers": "ocgp",
        "Encoding": "ocgp.study.encoding",
    },
]
MODULES = {"datetime": "import datetime", "np": "import numpy as np"}


def call(function: str, *code: str, **values: Any) -> str:
    """A call with some arguments that are code already, and some named values."""
    arguments = list(code)
    for name, value in values.items():
        if name.isidentifier() and not iskeyword(name):
            arguments.append(f"{name}={value!r}")
        else:
            arguments.append(f"**{ {name: value}!r}")
    line = f"{function}({', '.join(arguments)})"
    if len(line) <= WIDTH - len("outliers = "):
        return line
    lines = "".join(f"{argument},\n" for argument in arguments)
    return f"{function}(\n{indent(lines, '    ')})"


def with_imports(lines: list[str]) -> str:
    """The lines under the imports that they need. Those among them move up, and come last."""
    own = [line for line in lines if line.startswith("from ")]
    body = "\n".join(line for line in lines if line not in own)
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    used -= {line.split()[-1] for line in own}
    blocks = []
    for group in IMPORTS:
        wanted: dict[str, list[str]] = {}
        for name, module in group.items():
            if name in used:
                wanted.setdefault(module, []).append(name)
        imports = [
            MODULES.get(names[0], f"from {module} import {', '.join(names)}")
            for module, names in wanted.items()
        ]
        blocks.append("\n".join(imports))
    return "\n\n".join(filter(None, [*blocks, *own, body])) + "\n"
