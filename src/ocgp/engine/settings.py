"""Table 2, and the readings of what the paper leaves open."""

import math
from itertools import combinations
from typing import NamedTuple


class Reading(NamedTuple):
    """Departures from the default reading. Each is off by default; docs/method.md explains them."""

    # Other readings of the text
    registers_from_inputs: bool = False
    effective_size: bool = False
    overlap_as_share: bool = False
    overlap_with_peers: bool = False
    narrow_cutoffs: bool = False
    # Ablations
    global_threshold: bool = False
    single_objective: bool = False
    uniform_sampling: bool = False
    # Further readings of the text
    even_cutoffs: bool = False
    corner_knee: bool = False
    flat_accepts_nothing: bool = False
    flat_is_dropped: bool = False
    zero_quotient: bool = False
    unit_quotient: bool = False
    register_operands: bool = False
    extra_outliers: bool = False
    all_subsets: bool = False
    summed_weights: bool = False
    keep_tied_targets: bool = False
    clones_compete: bool = False
    unscaled_crowding: bool = False
    written_duplicates: bool = False
    band_duplicates: bool = False
    flat_is_removed: bool = False
    ordered_partitions: bool = False
    refit_gaussian: bool = False
    region_count: bool = False
    overlap_across_archives: bool = False
    # Further ablations
    no_overlap: bool = False
    lower_cap: bool = False
    higher_cap: bool = False

    def quotient(self) -> float:
        """What a division by zero gives. NaN: it leaves the register as it is."""
        if self.unit_quotient:
            return 1.0
        if self.zero_quotient:
            return 0.0
        return math.nan


# The switches of each pair answer one question in two ways.
RIVAL_SWITCHES = [
    *combinations(("narrow_cutoffs", "even_cutoffs", "lower_cap", "higher_cap"), 2),
    ("flat_accepts_nothing", "flat_is_dropped"),
    ("zero_quotient", "unit_quotient"),
    ("written_duplicates", "band_duplicates"),
]


class Settings(NamedTuple):
    """The parameters of Table 2 that evolution needs, at the paper's values."""

    population_size: int = 125
    max_pages: int = 32
    page_size: int = 8
    p_crossover: float = 0.9
    p_mutation: float = 0.5
    p_swap: float = 0.9
    n_registers: int = 8
    outlier_partition_size: int = 500
    max_subsets: int = 5
    n_tournaments: int = 6
    subset_size: int = 100
    n_archives: int = 3
    archive_size: int = 10
    reading: Reading = Reading()
