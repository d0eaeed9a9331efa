"""The tables that each part of the study writes. docs/tables.md explains their columns."""

# Gathered from the splits of the paper's experiment.
GRID = ["splits", "operating_points", "gp_runs", "all_points", "all_runs", "equal_looks"]
GRID += ["programs", "evolution", "program_axis"]
JUDGED = ["claims", "test_sets", "few_outliers"]
LOOKS = ["best_cases", "validated", "controls"]
EXPERIMENTS = ["intervals", "participants", "variants", "learning", "learning_splits", "breast"]

READING = ["paper", *GRID, *JUDGED]  # what the page of any reading shows
REPLICATION = [*READING, "raw_points"]
SECOND_READING = [*GRID, *JUDGED, *LOOKS]
STUDY = [*REPLICATION, *LOOKS, "leads", "fair", "fair_intervals", *EXPERIMENTS]
STUDY += ["bands", "band_changes", "widths", "classes", "noise", "shapes"]

# Under results/NAME/tables/, for a user's table.
ANSWER = ["answer", "ranking", "gp_leads", "sizes", "best_accuracies"]
READABLE = ["readable_programs", "constants"]
OWN_TABLE = [*GRID, *ANSWER, *READABLE]

# A further page NAME is notebooks/NAME.ipynb, and these tables under results/NAME/tables/.
FURTHER_PAGES = {
    "adbench": ["adbench", "adbench_summary"],
    "multiverse": [
        *("paper", "replicas", "robustness", "conclusions", "variance", "shortlist"),
        *("tolerances", "svm_scaling", "mending", "mending_intervals", "runs"),
    ],
}
