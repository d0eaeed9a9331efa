# Every rule at a small size. It shows that the workflow runs; its results say little.
pathvars:
  results: results/quick

splits: 1
seeds: 4
test_sets: 20
gp: {n_blocks: 60}
paper:
  breast: {n_outliers: 1000, nu_step: 0.1}
  liver: {n_outliers: 1000, nu_step: 0.06}
  heart: {n_outliers: 2000, nu_step: 0.03}
controls: {shuffles: 20, degenerate_seeds: 2, curve_fractions: [0.2, 1], curve_seeds: 2, breast_seeds: 1, planted_problems: 3}
fair: {splits: 2, seeds: 1, relabelled: [liver_drinks]}
noise: {repeats: 2}
ablations: {seeds: 2, planted_problems: 2}
multiverse:
  replicas: 4
  seeds: 4
  degenerate_seeds: 2
  svm_splits: 4
  mending_splits: 2
  shortlist: {replicas: 1, splits: 2, seeds: 2}
variants: # null leaves one out
  box: {}
  global_threshold: null
  single_objective: null
  uniform_sampling: null
  no_overlap: null
  higher_cap: null
  scaled:
    label: Features scaled to [-1, 1]
    scale: true
