"""Check the config before any work, and derive each data set's settings from it."""

from pathlib import Path
from typing import Any

import jsonschema
import yaml

from ocgp.errors import InputError
from ocgp.study.data.splits import MAX_TARGETS
from ocgp.study.jobs.conversion import read_numbers, read_values
from ocgp.study.jobs.job import log
from ocgp.study.names import METHODS, RELABELLED
from ocgp.study.replication.readings import CHOICES

FEW_TARGETS, FEWER_SEEDS = 300, 10  # Above so many training targets, only so many seeds.
# Keys that change no result of the study.
BESIDE = ["pathvars", "source", "uci_url", "seeds_per_job"]
BESIDE += ["multiverse", "adbench", "adbench_dir", "wrong_cells"]
# Keys of earlier releases' config files, and what does their work now.
RETIRED = {
    ("controls", "curve_splits"): "the controls run on the study's `splits`",
    ("fair", "splits_per_job"): "each problem is one job",
    ("multiverse", "tolerance_splits"): "the tolerances come from the study's `test_sets`",
}
# Names of folders under results/, and of problems that the study makes itself.
RESERVED = ["tables", "figures", "logs", "variants", "quick", "thorough", "adbench", "wrong_cells"]
RESERVED += ["planted", "blob", "ring", "banana"]


def keep_meaning(config: dict[str, Any], given: dict[str, Any]) -> None:
    """Where the defaults would change what a user's config says, go by the user's."""
    readings, multiverse = (given.get(key) or {} for key in ("readings", "multiverse"))
    if isinstance(readings, dict) and "default" in readings:  # as in a run's saved config
        config["readings"] |= readings
    if "seeds" in given and isinstance(multiverse, dict) and "seeds" not in multiverse:
        # The multiverse compares two halves of its seeds.
        config["multiverse"]["seeds"] = 2 if str(given["seeds"]) == "1" else given["seeds"]
    for (section, key), instead in RETIRED.items():
        if isinstance(config[section], dict) and config[section].pop(key, None):
            log.warning("Config: %s.%s is not used, since %s.", section, key, instead)


def is_published_study(config: dict[str, Any], defaults: Path) -> bool:
    """Whether the article, with its conclusions, is about a run with this config."""
    published = yaml.safe_load(defaults.read_bytes())
    return all(config[key] == value for key, value in published.items() if key not in BESIDE)


def validate(config: dict[str, Any], schema_path: Path) -> None:
    """Refuse a wrong config. In a right one, numbers that arrived as text become numbers."""
    schema = yaml.safe_load(schema_path.read_text(encoding="utf-8"))
    read_numbers(config, schema)
    errors = jsonschema.Draft202012Validator(schema).iter_errors(config)
    # A misspelt key is also a missing one; the first of these says more.
    for error in sorted(errors, key=lambda error: error.validator != "additionalProperties"):
        message = error.message
        if error.validator == "additionalProperties":
            message += f". Valid keys: {', '.join(error.schema['properties'])}"
        raise InputError(f"Config, at {'.'.join(map(str, error.path)) or 'top level'}: {message}.")
    known = [*config["paper"], *config["tables"]]
    for name in config["datasets"]:
        if name not in known:
            raise InputError(f"Config: no data set {name!r}. Valid choices: {', '.join(known)}.")
    for name in config["tables"]:
        if name.lower() in {*RESERVED, *RELABELLED, *config["paper"]}:
            raise InputError(f"Config: the study uses the name {name!r}. Rename that table.")
    if len(curve_blocks(config)) < 2:
        raise InputError(
            "Config: controls.curve_fractions must give two different numbers of blocks."
        )
    if "default" in config["variants"]:
        raise InputError("Config: the study uses the name 'default'. Rename that variant.")
    for name, baseline in config["fair"]["baselines"].items():
        read_values((baseline or {}).get("params", {}))
        if name in METHODS and name not in ("lof", "no_programs", "formula"):
            raise InputError(f"Config: the study uses the name {name!r}. Rename that baseline.")
    check_readings(config)


def check_readings(config: dict[str, Any]) -> None:
    named = config["readings"]
    if config["reading"] not in named:
        raise InputError(
            f"Config: no reading {config['reading']!r}. Valid choices: {', '.join(named)}."
        )
    if named["default"]:
        raise InputError("Config: the reading `default` is fixed. Give yours another name.")
    places = {f"readings.{name}": choices for name, choices in named.items()}
    places |= {f"variants.{n}.choices": v.get("choices", {}) for n, v in variants(config).items()}
    further = config["multiverse"]["shortlist"]["further"]
    places |= {f"multiverse.shortlist.further.{name}": own for name, own in further.items()}
    for place, choices in places.items():
        read_values(choices)
        for name, level in choices.items():
            if name not in CHOICES:
                raise InputError(
                    f"Config, at {place}: no choice {name!r}. Valid keys: {', '.join(CHOICES)}."
                )
            if level is None or not CHOICES[name].allows(level):
                levels = ", ".join(map(str, CHOICES[name].levels))
                raise InputError(
                    f"Config, at {place}.{name}: no level {level!r}. Valid choices: {levels}."
                )


def curve_blocks(config: dict[str, Any]) -> list[int]:
    """The lengths of the runs on a learning curve."""
    n_blocks, fractions = config["gp"]["n_blocks"], config["controls"]["curve_fractions"]
    return sorted({max(1, round(fraction * n_blocks)) for fraction in fractions})


def companion(config: dict[str, Any]) -> str:
    """The reading that the report shows beside the main one."""
    return "default" if config["reading"] == "closest" else "closest"


def settings(config: dict[str, Any], name: str) -> dict[str, Any]:
    """The settings of one data set. For a user's table they follow its size."""
    if name in config["paper"]:
        own = {"seeds": config["seeds"], "splits": config["splits"], **config["paper"][name]}
    else:
        from wrongcells.tables.labelled import measure  # Spares the paper's study a slow import.

        spec = config["tables"][name]
        n_targets, *shape = measure(spec)
        small = n_targets - n_targets // 4 <= FEW_TARGETS
        own = {
            "seeds": config["seeds"] if small else min(config["seeds"], FEWER_SEEDS),
            "splits": 1,
            "n_archives": 3,
            "n_outliers": 10_000,
            "nu_step": None,
            "max_targets": MAX_TARGETS,
            "mem_mb": memory_mb(*shape),
        }
        own |= {key: spec[key] for key in own if key in spec}
    gp = {"n_archives": own.pop("n_archives"), **config["gp"]}
    return {"max_targets": None, **own, "gp": gp, "split_seed": config["split_seed"]}


def memory_mb(n_rows: int, n_columns: int) -> int:
    """For a job that holds a table, and a split's rows with an indicator for each category."""
    encoded = min(n_rows, 32_000) * min(200 * n_columns, 4_000)
    return 1000 + (40 * n_rows * n_columns + 24 * encoded) // 10**6


def variants(config: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {name: variant for name, variant in config["variants"].items() if variant is not None}
