"""Which cell of a row is wrong and why, what a model has learnt, and what has drifted."""
