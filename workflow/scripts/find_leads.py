"""The GP's lead over each rival on the test sets, in points of accuracy, and its outcome."""

import pandas as pd

from ocgp.study.jobs.job import logged, write_tables
from ocgp.study.jobs.tables import read
from ocgp.study.judging.outcomes import on_test_sets

# For each way to select a look, and each rival: the GP's column of best_cases.csv, and the rival's.
COMPARED = {
    ("best_case", "ocsvm"): ("gp", "ocsvm"),
    ("best_case", "nusvm"): ("gp", "nusvm"),
    ("one_run", "ocsvm"): ("gp_one_run", "ocsvm"),
    ("few_looks", "ocsvm"): ("gp_few", "ocsvm"),
    ("many_looks", "ocsvm"): ("gp_many", "ocsvm_many"),
    ("honest", "ocsvm"): ("gp_validated", "ocsvm_grid_validated"),
    ("honest", "nusvm"): ("gp_validated", "nusvm_validated"),
    ("honest", "iforest"): ("gp_validated", "iforest_validated"),
    ("honest", "no_programs"): ("gp_validated", "no_programs_validated"),
    ("honest", "one_column"): ("gp_validated", "one_column_validated"),
}


def leads(cases: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """From each reading's best cases."""
    rows = []
    for reading, table in cases.items():
        for dataset, own in table.groupby("dataset", sort=False):
            for (selection, rival), (ours, theirs) in COMPARED.items():
                key = {
                    "reading": reading,
                    "dataset": dataset,
                    "selection": selection,
                    "rival": rival,
                }
                lead = on_test_sets(100 * (own[ours] - own[theirs]))
                accuracies = {"gp_accuracy": own[ours].mean(), "rival_accuracy": own[theirs].mean()}
                rows.append(key | lead | accuracies)
    return pd.DataFrame(rows).round(5)


if __name__ == "__main__":
    with logged(snakemake):
        names = snakemake.params.settings
        cases = {
            names["main"]: read(snakemake.input.main),
            names["second"]: read(snakemake.input.second),
        }
        write_tables({"leads": leads(cases)}, snakemake.output)
