"""Benchmarks: `python -m benchmarks [NAME ...]`. Every figure is a ratio within one run."""
