"""Check the config before any work, and derive each data set's settings from it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from ocgp.errors import InputError
from ocgp.study.data.relabelled import RELABELLED
from ocgp.study.data.splits import MAX_TARGETS
from ocgp.study.jobs.conversion import read_numbers, read_values
from ocgp.study.jobs.job import log
from ocgp.study.names import METHODS
from ocgp.study.replication.readings import CHOICES

FEW_TARGETS = 300  # A table with more training targets gets at most FEWER_SEEDS.
FEWER_SEEDS = 10
# Keys that change no result of the study.
BESIDE = ["pathvars", "source", "uci_url", "seeds_per_job"]
BESIDE += ["multiverse", "adbench", "adbench_dir"]
# Keys of earlier releases' config files, and what does their work now.
RETIRED = {
    ("controls", "curve_splits"): "the controls run on the study's `splits`",
    ("fair", "splits_per_job"): "each problem is one job",
    ("multiverse", "tolerance_splits"): "the tolerances come from the study's `test_sets`",
}
# Names of folders under results/, and of problems that the study makes itself.
RESERVED = ["tables", "figures", "logs", "variants", "quick", "thorough", "adbench", "wrong_cells"]
RESERVED += ["multiverse", "planted", "blob", "ring", "banana"]
# Names of methods that a user's baseline may take.
FREE_NAMES = ["lof", "no_programs", "formula", "one_column", "kernel_density"]


def check_unique_keys(path: str | Path) -> None:
    """YAML keeps the last of two equal keys in silence, which would lose a column from `drop`."""
    text = Path(path).read_text(encoding="utf-8").expandtabs()  # JSON may be indented with tabs.
    repeated = list(repeated_keys(yaml.compose(text)))
    if repeated:
        first, again = repeated[0]
        raise InputError(
            f"{path}, line {again.start_mark.line + 1}: {again.value!r} is given twice, first in "
            f"line {first.start_mark.line + 1}. Join the two."
        )


def repeated_keys(node: yaml.Node | None) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from repeated_keys(item)
    elif isinstance(node, yaml.MappingNode):
        seen: dict[str, yaml.Node] = {}
        for key, value in node.value:
            if str(key.value) in seen and key.value != "<<":
                yield seen[str(key.value)], key
            seen[str(key.value)] = key
            yield from repeated_keys(value)


def keep_meaning(config: dict[str, Any], given: dict[str, Any], thorough: Path) -> None:
    """Where the defaults would change what a user's config says, go by the user's."""
    readings = given.get("readings") or {}
    multiverse = given.get("multiverse") or {}
    for name, variant in yaml.safe_load(thorough.read_bytes())["variants"].items():
        own = config["variants"].get(name) if isinstance(config["variants"], dict) else None
        if isinstance(own, dict):  # A config may name one of these, and change only a part.
            config["variants"][name] = merged(variant, own)
    if isinstance(readings, dict) and "default" in readings:  # as in a run's saved config
        config["readings"] |= readings
    if "seeds" in given and isinstance(multiverse, dict) and "seeds" not in multiverse:
        # The multiverse compares two halves of its seeds.
        if str(given["seeds"]) == "1":
            config["multiverse"]["seeds"] = 2
        else:
            config["multiverse"]["seeds"] = given["seeds"]
    for (section, key), instead in RETIRED.items():
        if isinstance(config[section], dict) and config[section].pop(key, None):
            log.warning("Config: %s.%s is not used, since %s.", section, key, instead)


def merged(base: Any, changes: Any) -> Any:
    """As Snakemake joins two configs: mappings are merged, and all else is replaced."""
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {key: merged(base.get(key), value) for key, value in changes.items()}
    return changes


def of_the_paper(config: dict[str, Any]) -> dict[str, Any]:
    """The config without a user's tables, which are no part of the paper's study."""
    datasets = [name for name in config["datasets"] if name in config["paper"]]
    return config | {"datasets": datasets, "tables": {}}


def is_published_study(config: dict[str, Any], defaults: Path) -> bool:
    """Whether the article, with its conclusions, is about a run with this config."""
    published = yaml.safe_load(defaults.read_bytes())
    own = of_the_paper(config)
    own["readings"] = {name: config["readings"][name] for name in published["readings"]}
    own["variants"] = variants(config)
    return all(own[key] == value for key, value in published.items() if key not in BESIDE)


def check_schema(config: dict[str, Any], schema_path: Path) -> None:
    """Refuse a wrong key or type. Numbers that arrived as text become numbers."""
    schema = yaml.safe_load(schema_path.read_text(encoding="utf-8"))
    read_numbers(config, schema)
    errors = jsonschema.Draft202012Validator(schema).iter_errors(config)
    # A misspelt key is also a missing one; the first of these says more.
    for error in sorted(errors, key=lambda error: error.validator != "additionalProperties"):
        message = error.message
        if error.validator == "additionalProperties":
            message += f". Valid keys: {', '.join(error.schema['properties'])}"
        raise InputError(f"Config, at {'.'.join(map(str, error.path)) or 'top level'}: {message}.")


def validate(config: dict[str, Any], schema_path: Path) -> None:
    check_schema(config, schema_path)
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
        if name in METHODS and name not in FREE_NAMES:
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
    n_blocks = config["gp"]["n_blocks"]
    fractions = config["controls"]["curve_fractions"]
    return sorted({max(1, round(fraction * n_blocks)) for fraction in fractions})


def companion(config: dict[str, Any]) -> str:
    """The reading that the report shows beside the main one."""
    if config["reading"] == "closest":
        return "default"
    return "closest"


def settings(config: dict[str, Any], name: str) -> dict[str, Any]:
    """The settings of one of the paper's data sets."""
    own = {"seeds": config["seeds"], "splits": config["splits"], **config["paper"][name]}
    return completed(config, own)


def table_settings(
    config: dict[str, Any], name: str, n_targets: int, n_rows: int, n_columns: int
) -> dict[str, Any]:
    """The settings of a user's table, which follow its size."""
    seeds = config["seeds"]
    if n_targets - n_targets // 4 > FEW_TARGETS:
        seeds = min(seeds, FEWER_SEEDS)
    own = {
        "seeds": seeds,
        "splits": 1,
        "n_archives": 3,
        "n_outliers": 10_000,
        "nu_step": None,
        "max_targets": MAX_TARGETS,
        "mem_mb": memory_mb(n_rows, n_columns),
    }
    spec = config["tables"][name]
    return completed(config, own | {key: spec[key] for key in own if key in spec})


def completed(config: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    gp = {"n_archives": own.pop("n_archives"), **config["gp"]}
    return {"max_targets": None, **own, "gp": gp, "split_seed": config["split_seed"]}


def memory_mb(n_rows: int, n_columns: int) -> int:
    """For a job that holds a table, and a split's rows with an indicator for each category."""
    encoded = min(n_rows, 32_000) * min(200 * n_columns, 4_000)
    return 1000 + (40 * n_rows * n_columns + 24 * encoded) // 10**6


def variants(config: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {name: variant for name, variant in config["variants"].items() if variant is not None}


def baselines(config: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Without their labels, so that a new label refits nothing."""
    named = {name: spec for name, spec in config["fair"]["baselines"].items() if spec}
    return {name: {k: v for k, v in spec.items() if k != "label"} for name, spec in named.items()}
