# Many times the default study, for a larger machine or a cluster.
pathvars:
  results: results/thorough

splits: 32
test_sets: 1600
controls: {shuffles: 1600, degenerate_seeds: 64, curve_seeds: 4, breast_seeds: 4, planted_problems: 128}
fair: {splits: 32, seeds: 10}
noise: {repeats: 100}
multiverse: {replicas: 480, seeds: 50, degenerate_seeds: 20, svm_splits: 1000, mending_splits: 20, shortlist: {replicas: 12, splits: 20, seeds: 50}}
ablations: {seeds: 4, planted_problems: 64}

variants: # Further readings. Each is also a level in the multiverse.
  narrow_cutoffs:
    label: Cutoffs out to 3 deviations
    group: reading
    choices: {cutoffs: narrow}
  overlap_share:
    label: Overlap as a share
    group: reading
    choices: {overlap: share}
  overlap_peers:
    label: Overlap with tournament peers
    group: reading
    choices: {overlap: peers}
    seeds: 12 # These two looked best in a trial, on other splits.
  overlap_all:
    label: Overlap with all archives
    group: reading
    choices: {overlap_with: all}
    seeds: 12
  region_count:
    label: A block counts the region
    group: reading
    choices: {count: region}
  refitted:
    label: The Gaussian is fitted again
    group: reading
    choices: {gaussian: refitted}
