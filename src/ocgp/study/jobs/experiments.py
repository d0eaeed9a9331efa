"""The controls and variants that a config asks for. Each is a job on each data set."""

from math import ceil
from typing import Any, NamedTuple

from ocgp.study.jobs.config import curve_blocks, variants


class Plan(NamedTuple):
    # `paper` for the reading as it is, or `learning`, `breast`, `variant`, `few_outliers`
    kind: str
    conditions: dict[str, dict[str, Any]]  # each with its changes to the reading
    evolved: list[bool]  # whether they run with evolution, without it, or both
    seeds: int  # on each split
    planted_problems: int = 0


def lengths(config: dict[str, Any]) -> dict[str, int]:
    """The blocks of a run, under each condition of a learning curve."""
    whole = config["gp"]["n_blocks"]
    return {f"{n} blocks": n for n in curve_blocks(config) if n != whole} | {"default": whole}


def plans(config: dict[str, Any]) -> dict[str, Plan]:
    """By the name of the file that holds the runs."""
    controls = config["controls"]
    ablations = config["ablations"]
    shorter = {name: n for name, n in lengths(config).items() if name != "default"}
    found = {
        "unevolved": Plan("paper", {"default": {}}, [False], config["seeds"]),
        "planted": Plan(
            "paper",
            {"default": {}},
            evolved=[True, False],
            seeds=1,
            planted_problems=max(controls["planted_problems"], ablations["planted_problems"]),
        ),
        "few_outliers": Plan(
            "few_outliers",
            {"few": {"few_outliers": True}},
            evolved=[True],
            seeds=ceil(controls["degenerate_seeds"] / config["splits"]),
        ),
        "learning": Plan(
            "learning",
            {name: {"gp": {"n_blocks": n}} for name, n in shorter.items()},
            evolved=[True],
            seeds=controls["curve_seeds"],
            planted_problems=controls["planted_problems"],
        ),
        "flat_rejected": Plan(
            "breast",
            {"flat_rejected": {"choices": {"flat": "nothing"}}},
            evolved=[True, False],
            seeds=controls["breast_seeds"],
        ),
    }
    for name, variant in variants(config).items():
        changes = {
            key: own for key, own in variant.items() if key not in ("label", "group", "seeds")
        }
        found[f"variant-{name}"] = Plan(
            "variant",
            {name: changes},
            evolved=[True, False],
            seeds=variant.get("seeds", ablations["seeds"]),
            planted_problems=ablations["planted_problems"],
        )
    return found
