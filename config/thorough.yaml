# About ten times the default study, for a larger machine or a cluster.
pathvars:
  results: results/thorough

splits: 30
controls: {shuffles: 1000, degenerate_seeds: 50, curve_seeds: 50, planted_problems: 128}
fair: {splits: 100}
noise: {repeats: 100}
ablations: {seeds: 50, planted_problems: 64}
