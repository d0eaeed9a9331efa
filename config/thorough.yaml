# About ten times the default study, for a larger machine or a cluster.
pathvars:
  results: results/thorough

splits: 30
controls: {shuffles: 1000, degenerate_seeds: 50, curve_seeds: 50, curve_splits: 50, breast_seeds: 5, planted_problems: 128}
fair: {splits: 100}
noise: {repeats: 100}
multiverse: {replicas: 480, seeds: 50, degenerate_seeds: 20, svm_splits: 1000, mending_splits: 20, shortlist: {replicas: 12, splits: 20, seeds: 50}}
ablations: {seeds: 50, planted_problems: 64}
