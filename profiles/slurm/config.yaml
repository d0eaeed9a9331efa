# snakemake --workflow-profile slurm
# Add your site's account and partition under default-resources: slurm_account, slurm_partition.
executor: slurm
jobs: 100
rerun-incomplete: true
rerun-triggers: [mtime, params, input, software-env] # See ../default/config.yaml.
max-checksum-file-size: 1GB
max-jobs-per-timespan: 1000/10s
latency-wait: 30

# Minutes and megabytes, with room for config/thorough.yaml and for compiling on a new kind of
# node. A rule that holds a whole table asks for memory itself, by the table's rows and columns.
default-resources:
  tmpdir: system_tmpdir
  runtime: 60
  mem_mb: "max(2000, 10 * input.size_mb)"

set-resources:
  judge_claims: {mem_mb: 4000}
  draw_shortlist: {mem_mb: 8000}
  judge_multiverse: {mem_mb: 8000}
