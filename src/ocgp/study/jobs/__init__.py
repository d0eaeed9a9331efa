"""What workflow jobs share: the config, logs, result tables and provenance."""

import gc

# Importing scikit-learn and numba makes no garbage, and searching for it took a fifth of the time.
gc.set_threshold(50_000)
