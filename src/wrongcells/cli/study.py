"""`ocgp study`: Snakemake, on the workflow that comes with the package."""

import os
import runpy
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path


def workflow_folder() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it at its root."""
    packaged = Path(__file__).parents[2] / "ocgp/_workflow"
    return packaged if packaged.is_dir() else Path(__file__).parents[3]


def run(arguments: Namespace) -> int:
    root = workflow_folder()
    built_in = {f"config/{path.name}": path for path in (root / "config").glob("*.yaml")}
    ours = {name: str(path) for name, path in built_in.items() if not os.path.exists(name)}
    ours |= {f"--configfile={name}": f"--configfile={path}" for name, path in ours.items()}
    # Snakemake would take any folder here with a profile's name for that profile.
    options = ArgumentParser(add_help=False, allow_abbrev=False)
    options.add_argument("--workflow-profile", default="default")
    chosen, rest = options.parse_known_args(arguments.rest)
    profile = chosen.workflow_profile
    if (root / "profiles" / profile).is_dir() and not Path("profiles", profile).is_dir():
        profile = str(root / "profiles" / profile)
    sys.argv[1:] = ["--snakefile", str(root / "Snakefile"), "--workflow-profile", profile]
    sys.argv += [ours.get(argument, argument) for argument in rest]
    # In this very process, so that Snakemake gets every signal, and sets the exit status.
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)
    return 0
