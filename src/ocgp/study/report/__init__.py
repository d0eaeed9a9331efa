"""The report: its figures and its text, both computed from the result tables."""
