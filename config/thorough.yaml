# About eight times the default study, for a larger machine or a cluster.
pathvars:
  results: results/thorough

splits: 32
test_sets: 1600
controls: {shuffles: 1600, degenerate_seeds: 64, curve_seeds: 4, breast_seeds: 4, planted_problems: 128}
fair: {splits: 32, seeds: 10}
noise: {repeats: 100}
multiverse: {replicas: 480, seeds: 50, degenerate_seeds: 20, svm_splits: 1000, mending_splits: 20, shortlist: {replicas: 12, splits: 20, seeds: 50}}
ablations: {seeds: 4, planted_problems: 64}
