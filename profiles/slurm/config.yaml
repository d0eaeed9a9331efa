# snakemake --workflow-profile slurm
# Add your site's account and partition under default-resources: slurm_account, slurm_partition.
executor: slurm
jobs: 100
rerun-incomplete: true
rerun-triggers: [mtime, params, input] # See ../default/config.yaml.
max-checksum-file-size: 1GB
max-jobs-per-timespan: 1000/10s
latency-wait: 30

default-resources:
  tmpdir: system_tmpdir

# Minutes and megabytes, with room for config/thorough.yaml and for compiling on a new kind of
# node. Memory grows with the input where a user's table can be large. Rules with no `mem_mb` here
# hold a whole table, and ask for memory by its rows and columns.
set-resources:
  fetch_breast: &small {runtime: 5, mem_mb: 1000}
  fetch_liver: *small
  fetch_heart: *small
  read_table: {runtime: 30}
  split: {runtime: 30}
  sample_outliers: &table {runtime: 30, mem_mb: "max(1000, 10 * input.size_mb)"}
  compile_engine: {runtime: 10, mem_mb: 1000}
  train_gp: *table
  train_further_gp: {runtime: 60}
  sweep_votes: *table
  fit_svms: {runtime: 60, mem_mb: "max(1000, 10 * input.size_mb)"}
  collect_dataset: *small
  make_tables: *small
  run_controls: {runtime: 30, mem_mb: 1000}
  try_few_outliers: {runtime: 10, mem_mb: 1000}
  trace_learning: {runtime: 60, mem_mb: 1000}
  compare_fairly: {runtime: 60}
  run_variant: {runtime: 60, mem_mb: 1000}
  compare_weightings: {runtime: 30, mem_mb: 1000}
  trace_learning_on_splits: {runtime: 60, mem_mb: 1000}
  explain_breast: {runtime: 60, mem_mb: 1000}
  try_few_outliers_under: {runtime: 10, mem_mb: 1000}
  judge_reading: *small
  design_multiverse: {runtime: 30, mem_mb: 1000}
  run_replica: &replica {runtime: 30, mem_mb: 1000}
  rerun_candidate: *replica
  repeat_default: *replica
  check_svm_scaling: *replica
  try_changes: *replica
  measure_tolerances: *small
  draw_shortlist: &all_replicas {runtime: 30, mem_mb: 8000}
  judge_multiverse: *all_replicas
  concatenate: *small
  judge_claims: *small
  save_record: *small
  draw_figures: &page {runtime: 10, mem_mb: 1000}
  render_report: *page
  render_supplement: *page
  draw_replication: *page
  render_replication: *page
  save_page_record: *small
  render_page: *page
  publish_page: *small
  publish_report: *small
  publish_supplement: *small
  add_up_times: *small
  verify: *small
  compile_detector: *small
  fit_detector: {runtime: 30}
  fetch_adbench: *small
  score_adbench: {runtime: 30, mem_mb: 2000}
  collect_adbench: *small
  adbench_docs: *small
  find_wrong_cells: {runtime: 15, mem_mb: 2000}
  check_real_table: {runtime: 15, mem_mb: 2000}
  check_made_up_tables: {runtime: 15, mem_mb: 2000}
  collect_wrong_cells: *small
