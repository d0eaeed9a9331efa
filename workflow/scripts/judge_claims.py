from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import gather, operating_points, published, read
from ocgp.study.judging.claims import judge
from ocgp.study.judging.looks import equal_looks

with logged(snakemake):
    files, keys = snakemake.input, snakemake.params.splits
    counts, gp, svms, runs = (
        gather(files[name], keys) for name in ("counts", "gp", "svms", "runs")
    )
    points, tolerances = operating_points(gp, svms), read(snakemake.params.tolerances)
    few = read(files.few_outliers) if files.get("few_outliers") else None
    claims = judge(published(files.paper), counts, points, runs, read(files.noise), few, tolerances)
    tables = {"claims": claims, "all_points": points, "all_runs": runs}
    write_tables(tables | {"equal_looks": equal_looks(points, runs)}, snakemake.output)
