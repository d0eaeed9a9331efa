"""`ocgp study`: Snakemake, on the workflow that comes with the package."""

import os
import runpy
import sys
from argparse import Namespace
from pathlib import Path


def workflow_folder() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it at its root."""
    packaged = Path(__file__).parents[2] / "ocgp/_workflow"
    return packaged if packaged.is_dir() else Path(__file__).parents[3]


def run(arguments: Namespace) -> int:
    root = workflow_folder()
    built_in = {f"config/{path.name}": str(path) for path in (root / "config").glob("*.yaml")}
    missing = {name: path for name, path in built_in.items() if not os.path.exists(name)}
    missing |= {f"--configfile={name}": f"--configfile={path}" for name, path in missing.items()}
    sys.argv[1:] = ["--snakefile", str(root / "Snakefile")]
    sys.argv += [missing.get(argument, argument) for argument in arguments.rest]
    # In this very process, so that Snakemake gets every signal, and sets the exit status.
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)
    return 0
