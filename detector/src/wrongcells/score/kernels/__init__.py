"""The detector's compiled code."""
