"""The command line of a package of benchmarks."""

import argparse
import os
from importlib import import_module


def run(package: str, known: list[str]) -> None:
    """Call `main` in each module that the command line names, or else in all."""
    parser = argparse.ArgumentParser(prog=f"python -m {package}")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}")
    names = parser.parse_args().names or known
    if set(names) - set(known):
        parser.error(f"choose from {', '.join(known)}")
    # One thread; this must be set before NumPy loads.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    for name in names:
        print(f"\n## {name}", flush=True)
        import_module(f"{package}.{name}").main()
