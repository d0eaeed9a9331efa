"""The points that the paper leaves open, and a reading: an answer to each of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

# The stages of the experiment.
DATA = "data"
OUTLIERS = "outliers"
EVOLUTION = "evolution"
POST = "post-processing"
SVM = "svm"


class Choice(NamedTuple):
    stage: str
    title: str
    levels: dict[Any, str]  # each in words, the default first
    switches: Mapping[Any, str] = {}  # For a level, its name in `OneClassGP(reading=...)`.
    limits: tuple[float, float] | None = None  # Between these, a user may give any other number.
    excluded: Mapping[Any, str] = {}  # Levels that run, but are no readings of the paper, and why.

    @property
    def defensible(self) -> list[Any]:
        return [level for level in self.levels if level not in self.excluded]

    def allows(self, level: Any) -> bool:
        if self.limits and not isinstance(level, str):
            return self.limits[0] <= level <= self.limits[1]
        return level in self.levels


CHOICES = {
    "scaling": Choice(
        DATA,
        "Scaling, before the ball is drawn",
        {
            "none": "raw features",
            "symmetric": "features scaled to [-1, 1]",
            "unit": "features scaled to [0, 1]",
            "standard": "standardised features",
        },
    ),
    "gaps": Choice(
        DATA,
        "Missing values",
        {"median": "gaps filled with the median", "zero": "gaps filled with 0"},
    ),
    "centre": Choice(
        OUTLIERS,
        "The ball's centre",
        {"smallest": "the smallest enclosing ball", "centroid": "a ball around the centroid"},
    ),
    "margin": Choice(
        OUTLIERS,
        "The ball's margin",
        {1.1: "a radius times 1.1", 1.0: "a ball with no margin", 1.5: "a radius times 1.5"},
        limits=(0.01, 100),
    ),
    "whole_numbers": Choice(
        OUTLIERS,
        "Outliers in whole-number columns",
        {"continuous": "continuous outliers", "rounded": "rounded outliers"},
        excluded={"rounded": "section 3.2 draws them uniformly from a hypersphere"},
    ),
    "partitions": Choice(
        EVOLUTION,
        "Target partitions",
        {"shuffled": "partitions of shuffled targets", "ordered": "partitions in the file's order"},
        switches={"ordered": "ordered_partitions"},
    ),
    "operands": Choice(
        EVOLUTION,
        "Table 2's instruction types",
        {"inputs": "4 in 5 operands are inputs", "registers": "4 in 5 operands are registers"},
        switches={"registers": "register_operands"},
    ),
    "registers": Choice(
        EVOLUTION,
        "Registers at the start",
        {"zeros": "registers start at 0", "inputs": "registers start as the inputs"},
        switches={"inputs": "registers_from_inputs"},
    ),
    "division": Choice(
        EVOLUTION,
        "Division by zero",
        {
            "unchanged": "division by 0 changes nothing",
            "zero": "division by 0 gives 0",
            "one": "division by 0 gives 1",
        },
        switches={"zero": "zero_quotient", "one": "unit_quotient"},
    ),
    "selection": Choice(
        EVOLUTION,
        "Subset selection",
        {"mixed": "draws go by difficulty or by age", "summed": "draws go by difficulty plus age"},
        switches={"summed": "summed_weights"},
    ),
    "subset": Choice(
        EVOLUTION,
        "The subset of 100",
        {"in_all": "100 rows in a subset", "outliers": "100 outliers beside the targets"},
        switches={"outliers": "extra_outliers"},
    ),
    "subsets": Choice(
        EVOLUTION,
        "Subsets per block",
        {"by_error": "more subsets for more errors", "all": "always five subsets"},
        switches={"all": "all_subsets"},
        excluded={"all": "step 4h of Figure 1 makes their number depend on the errors"},
    ),
    "ties": Choice(
        EVOLUTION,
        "A target tied with an outlier",
        {"dropped": "a tied target is in no region", "kept": "a tied target stays in its region"},
        switches={"kept": "keep_tied_targets"},
    ),
    "size": Choice(
        EVOLUTION,
        "Solution size",
        {
            "written": "size counts all instructions",
            "effective": "size counts effective instructions",
        },
        switches={"effective": "effective_size"},
    ),
    "overlap": Choice(
        EVOLUTION,
        "Overlap",
        {
            "number": "overlap as a number",
            "share": "overlap as a share",
            "peers": "overlap with tournament peers",
        },
        switches={"share": "overlap_as_share", "peers": "overlap_with_peers"},
    ),
    "overlap_with": Choice(
        EVOLUTION,
        "Whose targets overlap counts",
        {"own": "overlap with one archive", "all": "overlap with all archives"},
        switches={"all": "overlap_across_archives"},
    ),
    "count": Choice(
        EVOLUTION,
        "The count on a block",
        {"cutoff": "a block counts the cutoff's targets", "region": "a block counts the region's"},
        switches={"region": "region_count"},
    ),
    "cutoffs": Choice(
        EVOLUTION,
        "The cutoffs tried",
        {
            "wide": "cutoffs out to 36 deviations",
            "narrow": "cutoffs out to 3 deviations",
            "even": "cutoffs evenly spaced in confidence",
        },
        switches={"narrow": "narrow_cutoffs", "even": "even_cutoffs"},
    ),
    "knee": Choice(
        EVOLUTION,
        "The knee",
        {
            "difference": "the knee is the largest DR minus FPR",
            "corner": "the knee is nearest the corner",
        },
        switches={"corner": "corner_knee"},
    ),
    "flat": Choice(
        EVOLUTION,
        "A Gaussian without spread",
        {
            "mean": "a flat Gaussian accepts its mean",
            "nothing": "a flat Gaussian accepts nothing",
            "dropped": "a flat Gaussian's program is dropped",
        },
        switches={"nothing": "flat_accepts_nothing", "dropped": "flat_is_dropped"},
    ),
    "clones": Choice(
        EVOLUTION,
        "Clones on a block",
        {"once": "clones are ranked once", "each": "every clone competes"},
        switches={"each": "clones_compete"},
    ),
    "crowding": Choice(
        EVOLUTION,
        "Distance on the front",
        {
            "scaled": "distances between scaled objectives",
            "raw": "distances between raw objectives",
        },
        switches={"raw": "unscaled_crowding"},
    ),
    "gaussian": Choice(
        EVOLUTION,  # It is part of section 3.7, but acts within a fit.
        "The Gaussian, at the end",
        {"kept": "the last block's Gaussian stays", "refitted": "the Gaussian is fitted again"},
        switches={"refitted": "refit_gaussian"},
    ),
    "max_fpr": Choice(
        POST,
        "The FPR filter",
        {
            0.1: "an FPR filter at 0.1",
            0.001: "an FPR filter at 0.001",
            0.01: "an FPR filter at 0.01",
            0.5: "an FPR filter at 0.5",
            1.0: "no FPR filter",
        },
        limits=(0, 1),
        excluded={1.0: "section 3.7 has a filter"},
    ),
    "flat_programs": Choice(
        POST,
        "Programs without spread, at the end",
        {
            "kept": "flat programs stay in the end",
            "removed": "flat programs are removed in the end",
        },
        switches={"removed": "flat_is_removed"},
    ),
    "duplicates": Choice(
        POST,
        "Duplicates",
        {
            "effective": "duplicates by effective code",
            "written": "duplicates by written code",
            "band": "duplicates by effective code and band",
        },
        switches={"written": "written_duplicates", "band": "band_duplicates"},
    ),
    "svm_scaling": Choice(
        SVM,
        "The SVMs' scaling",
        {
            "own": "SVMs scaled on their own training rows",
            "gp": "SVMs on the GP's features",
            "none": "SVMs on raw features",
        },
        excluded={"none": "the one-class SVM then stays far under Table 5 on every split"},
    ),
}
DEFAULT = {name: next(iter(choice.levels)) for name, choice in CHOICES.items()}
# Scalings under which the one-class SVM cannot give Table 5; `multiverse.svm_scaling` tests them.
REFUTED_FOR_SVMS = ("none", "standard")
UNEVOLVED_BLOCKS_PER_ARCHIVE = 4  # enough to fill each archive from the random population


def of_stages(choices: Mapping[str, Any], *stages: str) -> dict[str, Any]:
    """The part of a reading that a job needs, so that a change to the rest does not rerun it."""
    return {name: level for name, level in choices.items() if CHOICES[name].stage in stages}


@dataclass(frozen=True)
class Assumptions:
    """A reading, and what a variant changes beyond it. A choice not given has its default."""

    choices: Mapping[str, Any] = field(default_factory=dict)
    # A variant or a control may also go beyond the paper's text:
    gp: Mapping[str, Any] = field(default_factory=dict)  # parameters of `OneClassGP`
    shape: str = "ball"  # of the outliers
    few_outliers: bool = False  # a tenth of them, as in section 4.1's first try on C-heart
    evolved: bool = True  # If not, the archives choose among the random first programs.

    def __getitem__(self, name: str) -> Any:
        return self.choices.get(name, DEFAULT[name])

    def but(self, **choices: Any) -> Self:
        return replace(self, choices={**self.choices, **choices})

    def varied(self, variant: Mapping[str, Any]) -> Self:
        """With the changes of one of the config's `variants`, or of a control."""
        outliers = dict(variant.get("outliers", {}))
        shape = outliers.pop("shape", self.shape)
        changed = self
        if variant.get("scale"):
            changed = changed.but(scaling="symmetric")
        changed = changed.but(**outliers).but(**variant.get("choices", {}))
        few_outliers = variant.get("few_outliers", self.few_outliers)
        return replace(changed, gp=variant.get("gp", {}), shape=shape, few_outliers=few_outliers)

    def parameters(self, base: Mapping[str, Any]) -> dict[str, Any]:
        """`OneClassGP`'s parameters: those of `base`, then the choices, then the variant's."""
        switches = unsettled(base.get("reading", []), self.choices)
        for name, choice in CHOICES.items():
            if self[name] in choice.switches:
                switches.append(choice.switches[self[name]])
        varied = self.gp.get("reading", [])
        reopened = [name for name, own in CHOICES.items() if {*own.switches.values()} & {*varied}]
        found = dict(base)
        if "max_fpr" in self.choices:
            found["max_fpr"] = self["max_fpr"]
        found |= self.gp
        found["reading"] = [*unsettled(switches, reopened), *varied]
        if not self.evolved:
            n_blocks = UNEVOLVED_BLOCKS_PER_ARCHIVE * found["n_archives"]
            found |= {"n_tournaments": 0, "n_blocks": n_blocks}
        return found


def unsettled(switches: Iterable[str], choices: Iterable[str]) -> list[str]:
    """The switches, less those of some choices that a later layer settles."""
    replaced = {switch for name in choices for switch in CHOICES[name].switches.values()}
    return [switch for switch in switches if switch not in replaced]
