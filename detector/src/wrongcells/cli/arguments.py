"""The commands' arguments and help. Nothing slow is imported here, so `--help` is quick."""

import argparse
from typing import Any

FIT_RATE, CHECK_RATE = 0.05, 0.01
COMMANDS = {
    "check": """find the wrong rows in one file, with no model

A cell is wrong if it breaks a rule that all rows but a few keep, such as a sum.
Wrong cells come first, and then the rows that are only unusual.

examples:
  ocgp check orders.csv                        wrong cells, then unusual rows
  ocgp check orders.csv --wrong-only --fail-on-flag    a gate that a clean file passes
  ocgp check today.csv --rules rules.yaml      your own rules, on a table of any size
  ocgp check orders.xlsx -o wrong.html         a page to send to a colleague
  ocgp check log.csv --decimal , --drop shift,operator --rate 0.1% -o wrong.csv
""",
    "fit": """learn from a file of normal rows

The model remembers its columns and how the file was read. Ids, timestamps and
free text are left out.

examples:
  ocgp fit normal.csv -o model.json
  ocgp fit normal.csv -o model.json --rate 1% --decimal , --na-values -999
  ocgp fit recent.csv --recalibrate model.json     renew only the threshold
""",
    "score": """judge the rows of a file with a model

Columns are matched by name, and the file is read as it was for `ocgp fit`
unless a flag says otherwise. It may be larger than memory.

examples:
  ocgp score model.json today.csv                  wrong cells, then unusual rows
  ocgp score model.json today.csv --wrong-only --fail-on-flag
  ocgp score model.json today.csv -o flagged.xlsx
  ocgp score model.json today.csv -o all.parquet --all --fail-on-flag
""",
    "rules": """print or write the rules of a table or a model

A .yaml file has the strict rules, for you to edit and to give to --rules.

examples:
  ocgp rules orders.csv
  ocgp rules orders.csv -o rules.yaml
  ocgp rules model.json -o rules.yaml
""",
}
# The options of `read_table`. A value that ends in ",..." is a list.
READING = {
    "drop": ("A,...", "columns to leave out altogether"),
    "categorical": ("A,...", "columns to treat as categories, whatever they hold"),
    "na_values": ("X,...", "more marks for a gap, such as -999"),
    "decimal": ("MARK", "the decimal mark: a point, or a comma"),
    "thousands": ("MARK", "the mark between groups of three digits"),
    "sep": ("MARK", "the separator, if it is not found; `tab` for a tab"),
    "encoding": ("NAME", "the text encoding, such as cp1252 (default: UTF-8)"),
    "header_line": ("N", "the line of the header, from 1, if it is not found"),
    "names": ("A,...", "the column names, for a file without a header"),
    "sheet": ("NAME", "the sheet of a workbook"),
}
RENAMED = {
    "false_alarm_rate": "--rate",
    "calibrate": "`ocgp fit --recalibrate`",
    "fit_flag": "`ocgp check`",
}


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def as_typed(name: str, value: str) -> str:
    """What stands on the command line for an option or a method of the Python API."""
    return f"{RENAMED.get(name) or flag(name)} {value}".strip()


def rate(text: str) -> float:
    value = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    if not 0 < value < 1:
        raise argparse.ArgumentTypeError(f"{text} is not between 0 and 1; write 0.05 or 5%")
    if value < 1e-9:
        raise argparse.ArgumentTypeError(f"{text} is under the limit of 1e-9")
    return value


def seed(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError(f"{text} is negative")
    return int(text)


def add_file(command: argparse.ArgumentParser, default_rate: str) -> None:
    command.add_argument(
        "file", metavar="FILE", help="CSV or TSV (also compressed), a workbook or Parquet"
    )
    command.add_argument(
        "--rate",
        type=rate,
        help=f"the share of normal rows that may be flagged (default: {default_rate})",
    )
    command.add_argument("--seed", type=seed, default=0, help="for random choices (default: 0)")
    add_reading(command)


def add_reading(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("reading the file")
    for option, (value, text) in READING.items():
        kind: dict[str, Any] = {"type": int} if value == "N" else {}
        kind |= {"action": "append"} if value.endswith(",...") else {}
        group.add_argument(flag(option), metavar=value, help=text, **kind)


def add_output(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a .csv, .tsv, .parquet, .xlsx or .html file for the rows",
    )
    command.add_argument(
        "--rules", metavar="RULES", help="check exactly the rules of this file; see `ocgp rules`"
    )
    which = command.add_mutually_exclusive_group()
    which.add_argument("--all", action="store_true", help="every row, not only the flagged ones")
    which.add_argument(
        "--wrong-only",
        action="store_true",
        help="only what is almost surely wrong, a line for each cell",
    )
    command.add_argument(
        "--fail-on-flag",
        action="store_true",
        help="exit with status 1 if a row is flagged; with --wrong-only, 2 if not all was checked",
    )


def parse(argv: list[str]) -> argparse.Namespace:
    style: dict[str, Any] = {
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,
    }
    parser = argparse.ArgumentParser(prog="ocgp", **style)
    subparsers, commands = parser.add_subparsers(dest="command", required=True), {}
    for name, text in COMMANDS.items():
        about, examples = text.split("examples:")
        first, more = about.split("\n", 1)
        commands[name] = subparsers.add_parser(
            name,
            description=f"{first[0].upper()}{first[1:]}.\n{more}",
            epilog="examples:" + examples,
            **style,
        )
    check, fit, score, rules = commands.values()
    check.usage = "ocgp check FILE [-o OUT] [options]"
    add_output(check)
    add_file(check, f"{CHECK_RATE:.0%}%")
    fit.usage = "ocgp fit FILE (-o MODEL | --recalibrate MODEL) [options]"
    fit.add_argument("-o", "--output", metavar="MODEL", help="the model file to write")
    fit.add_argument(
        "--recalibrate",
        metavar="MODEL",
        help="renew this model's threshold from FILE; in place, unless -o is given",
    )
    add_file(fit, f"{FIT_RATE:.0%}%")
    score.usage = "ocgp score MODEL FILE [-o OUT] [options]"
    score.add_argument("model", metavar="MODEL", help="a file that `ocgp fit` wrote")
    add_output(score)
    add_file(score, "the model's")
    rules.usage = "ocgp rules FILE_OR_MODEL [-o OUT] [options]"
    rules.add_argument("file", metavar="FILE_OR_MODEL", help="a table, or what `ocgp fit` wrote")
    rules.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a .yaml file to edit, or a .csv, .tsv, .parquet or .xlsx list to read",
    )
    add_reading(rules)

    arguments, rest = parser.parse_known_args(attached(argv))
    if rest:
        commands[arguments.command].error(f"unrecognized arguments: {' '.join(rest)}")
    if arguments.command == "fit" and not (arguments.output or arguments.recalibrate):
        fit.error("give -o MODEL, or --recalibrate MODEL")
    if getattr(arguments, "rules", None) == "":  # as from a shell variable that is not set
        commands[arguments.command].error("--rules needs the name of a file")
    return arguments


def attached(argv: list[str]) -> list[str]:
    """Otherwise argparse would take a mark such as -99,9 for a flag."""
    words = iter(argv)
    return [f"{word}={next(words, '')}" if word == "--na-values" else word for word in words]
