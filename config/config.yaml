# The paper's settings, and the size of the study around them. README.md explains every key.
pathvars:
  results: results

datasets: [breast, liver, heart]
tables: {}
source: bundled
uci_url: https://archive.ics.uci.edu/ml/machine-learning-databases/

reading: default
readings: # Each gives the choices in which it departs from `default`. See docs/method.md.
  default: {}
  closest: &closest # Chosen with the paper's figures in view.
    scaling: symmetric
    gaps: zero
    centre: centroid
    partitions: ordered
    operands: registers
    registers: inputs
    selection: summed
    size: effective
    knee: corner
    flat: nothing
    clones: each
    crowding: raw
    max_fpr: 0.5
    duplicates: band
    svm_scaling: gp

split_seed: 0
splits: 4 # one rotation, which tests every row
seeds: 50
test_sets: 400
seeds_per_job: 50

gp: # Table 2
  population_size: 125
  max_pages: 32
  page_size: 8
  p_crossover: 0.9
  p_mutation: 0.5
  p_swap: 0.9
  n_registers: 8
  outlier_partition_size: 500
  n_blocks: 2000
  max_subsets: 5
  n_tournaments: 6
  subset_size: 100
  archive_size: 10
  max_fpr: 0.1 # The paper gives no value.

paper: # Tables 1 to 3
  breast: {n_archives: 4, n_outliers: 10000, nu_step: 0.0025}
  liver: {n_archives: 2, n_outliers: 10000, nu_step: 0.0025}
  heart: {n_archives: 3, n_outliers: 100000, nu_step: 0.00025}

svm:
  nus: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
  n_neighbors: 20

controls:
  shuffles: 400
  degenerate_seeds: 20
  curve_fractions: [0.006, 0.03, 0.15, 1]
  curve_seeds: 4
  breast_seeds: 12
  planted_problems: 16

fair:
  splits: 4
  seeds: 3
  relabelled: [breast_healthy, heart_healthy, liver_drinks]
  baselines: {}

noise:
  levels: [0, 0.05, 0.1, 0.2]
  repeats: 20

ablations:
  seeds: 3
  planted_problems: 8

multiverse:
  replicas: 48
  seeds: 12
  degenerate_seeds: 5
  svm_splits: 300
  mending_splits: 8
  shortlist:
    replicas: 3
    splits: 3
    seeds: 10
    further:
      closest: *closest

adbench_dir: null
adbench:
  url: https://raw.githubusercontent.com/Minqi824/ADBench/3dac8221081e190f157d78e93bfa8867f90d0965/adbench/datasets/Classical/
  seeds: 3
  sets: all

variants:
  box:
    label: Outliers in a box, not a ball
    group: ablation
    outliers: {shape: box}
  global_threshold:
    label: A global threshold, not a Gaussian
    group: ablation
    gp: {reading: [global_threshold]}
  single_objective:
    label: One objective and one archive
    group: ablation
    gp: {reading: [single_objective], n_archives: 1, archive_size: 30}
  uniform_sampling:
    label: Uniform sampling, not subset selection
    group: ablation
    gp: {reading: [uniform_sampling]}
  no_overlap:
    label: No overlap objective
    group: ablation
    gp: {reading: [no_overlap]}
  higher_cap:
    label: Cutoffs far beyond 36 deviations
    group: ablation
    choices: {cutoffs: wide}
    gp: {reading: [higher_cap]}
