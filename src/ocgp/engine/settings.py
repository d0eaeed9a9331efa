"""Table 2, and the readings of what the paper leaves open."""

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
