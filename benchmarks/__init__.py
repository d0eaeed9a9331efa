"""Benchmarks: `python -m benchmarks [NAME ...]`. Compare times only within one run."""
