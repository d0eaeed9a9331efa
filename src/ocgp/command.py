"""The `ocgp` command. It runs the study itself, and hands the other commands to the detector."""

import os
import runpy
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path

from ocgp import __version__

DETECTORS_COMMANDS = {
    "check": "find the wrong rows in one file, with no model",
    "fit": "learn from a file of normal rows",
    "score": "judge the rows of a file with a model",
    "rules": "print or write the rules of a table or a model",
}
EXAMPLES = """\
examples:
  ocgp study --cores 2                      replicate the paper
  ocgp check orders.csv                     find the wrong rows in one file
  ocgp fit normal.csv -o model.json         learn from normal rows,
  ocgp score model.json today.csv           then judge new ones
  ocgp rules orders.csv -o rules.yaml       write the rules, to edit and keep,
  ocgp check today.csv --rules rules.yaml   then check exactly those
"""
STUDY = """\
Run the study in the current folder.

It writes results/report.html. Every argument goes to Snakemake;
`python -m snakemake --help` lists them.
"""
STUDY_EXAMPLES = """\
examples:
  ocgp study --cores 2                                  the whole study
  ocgp study --cores 2 replication                      the paper's experiment alone
  ocgp study --cores 2 --configfile config/quick.yaml   a small trial (the file is built in)
  ocgp study --cores 2 --configfile pump.yaml           your own table
"""


def main() -> None:
    if len(sys.argv) > 1 and sys.argv[1] in DETECTORS_COMMANDS:
        from wrongcells import cli

        cli.main()
        return
    top = parser()
    arguments, rest = top.parse_known_args()
    if arguments.command != "study":
        top.error(f"the command comes first: ocgp {arguments.command} ...")
    run_study(rest)


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="ocgp",
        description="Replicate one-class genetic programming, or find the wrong cells in a table.",
        epilog=EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    top.add_argument("--version", action="version", version=f"ocgp {__version__}")
    commands = top.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "study",
        help="run the study in the current folder",
        usage="ocgp study [Snakemake's arguments]",
        description=STUDY,
        epilog=STUDY_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    for name, summary in DETECTORS_COMMANDS.items():
        commands.add_parser(name, help=summary)
    return top


def workflow_folder() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it at its root."""
    packaged = Path(__file__).parent / "_workflow"
    if packaged.is_dir():
        return packaged
    return Path(__file__).parents[2]


def config_path(name: str, root: Path) -> str:
    """A file such as config/quick.yaml is built in, unless the user has one of that name."""
    if name.startswith("config/") and not os.path.exists(name) and (root / name).is_file():
        return str(root / name)
    return name


def profile_path(name: str, root: Path) -> str:
    """Snakemake would take any folder here with a profile's name for that profile."""
    if (root / "profiles" / name).is_dir() and not Path("profiles", name).is_dir():
        return str(root / "profiles" / name)
    return name


def snakemake_arguments(given: list[str], root: Path) -> list[str]:
    options = ArgumentParser(prog="ocgp study", add_help=False, allow_abbrev=False)
    options.add_argument("--workflow-profile", default="default")
    # Snakemake itself keeps only the last --configfile.
    options.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
    chosen, rest = options.parse_known_args(given)
    configs = [config_path(name, root) for name in chosen.configfile]
    for path in configs:
        if not os.path.exists(path):
            options.error(f"there is no config file {path}")
    arguments = []
    if configs:
        arguments += ["--configfile", *configs]
    arguments += ["--workflow-profile", profile_path(chosen.workflow_profile, root)]
    return [*arguments, "--snakefile", str(root / "Snakefile"), *rest]


def run_study(given: list[str]) -> None:
    sys.argv[1:] = snakemake_arguments(given, workflow_folder())
    # In this very process, so that Snakemake gets every signal, and sets the exit status.
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)
