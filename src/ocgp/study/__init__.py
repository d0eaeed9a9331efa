"""The study around the estimators: tables, splits, sweeps, claims and the report."""


class InputError(ValueError):
    """A fault in a user's config or data. Its message is all that the user needs to see."""
