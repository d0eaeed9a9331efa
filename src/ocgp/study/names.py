"""What data sets, methods and weightings are called in claims, tables and figures."""

PAPER_SETS = {"breast": "Breast", "liver": "Liver", "heart": "C-heart"}
DATASETS = PAPER_SETS | {
    "liver": "Liver†",
    "breast_healthy": "Breast, benign as target",
    "heart_healthy": "C-heart, healthy as target",
    "liver_drinks": "Liver by drinks",
    "planted": "Planted relation",
}
LIVER_NOTE = "† Liver's label is no diagnosis, but a train/test flag (McDermott and Forsyth, 2016)."
METHODS = {
    "gp": "GP",
    "gp_companion": "GP, second reading",
    "pooled_gp": "Pooled GP",
    "pooled_gp_unevolved": "Pooled GP, no evolution",
    "ocsvm": "One-class SVM",
    "ocsvm_grid": "One-class SVM, ν by γ",
    "nusvm": "Binary SVM",
    "nusvm_scaled": "Binary SVM, scaled outliers",
    "wocsvm": "Weighted SVM",
    "iforest": "Isolation Forest",
    "knn": "Nearest neighbours",
    "lof": "LOF",
    "no_programs": "Distance from the mean",
    "one_column": "One column",
    "kernel_density": "Kernel density",
    "formula": "FormulaDetector (ours)",
}
WEIGHTINGS = {
    "none": "No weights",
    "neighbors": "Neighbours (Zhu)",
    "density": "Relative density",
    "fuzzy": "Fuzzy c-means",
    "possibilistic": "Possibilistic c-means",
}
# A run's accuracy at one vote, at the votes chosen in training, and at the best on the test set.
THRESHOLDS = ["accuracy_one_vote", "accuracy_trained", "accuracy_best"]


def title(dataset: str) -> str:
    return DATASETS.get(dataset, dataset)
