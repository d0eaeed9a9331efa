import argparse
import os
from importlib import import_module

NAMES = ["engine", "pool", "interpreter", "scoring", "scaling", "workflow", "startup"]

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
names = parser.parse_args().names or NAMES
if set(names) - set(NAMES):
    parser.error(f"choose from {', '.join(NAMES)}")
# One thread; this must be set before NumPy loads.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
for name in names:
    print(f"\n## {name}", flush=True)
    import_module(f"benchmarks.{name}").main()
