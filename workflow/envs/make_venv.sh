#!/bin/sh
# For the Makefile: make_venv.sh OLDEST NEWEST [PYTHON]
# Builds .venv, unless there is a sound one, of that Python if one is named.
set -eu
oldest=$1
newest=$2
shift 2
named=$*
python=${named:-python3}

refuse() {
  printf '%s\n' "$@" >&2
  exit 1
}

is_in_range() {
  "$1" -c "import sys
oldest, newest = [tuple(map(int, end.split('.'))) for end in sys.argv[1:]]
sys.exit(not oldest <= sys.version_info[:2] <= newest)" "$oldest" "$newest"
}

identity() {
  "$1" -c "import os, sys; print(os.path.realpath(sys.base_prefix), sys.version)"
}

# Not half built, nor moved or copied from another folder, nor left behind by its Python.
is_sound() (
  [ -f .venv/bin/activate ] &&
    set +u &&
    . .venv/bin/activate &&
    [ "$VIRTUAL_ENV" -ef .venv ] &&
    .venv/bin/python -c "import pip" &&
    is_in_range .venv/bin/python
)

if is_sound 2>/dev/null; then
  if [ -z "$named" ] || [ "$(identity "$named" 2>/dev/null)" = "$(identity .venv/bin/python)" ]; then
    exit 0
  fi
fi

needed="ocgp needs Python $oldest to $newest"
cure="Install one, and name it: make TARGET PYTHON=python$newest"
version=$("$python" --version 2>&1) || refuse "$needed, and $python cannot be run." "$cure"
is_in_range "$python" || refuse "$needed, and $python is $version." "$cure"
"$python" -c "import ensurepip, venv" 2>/dev/null || refuse \
  "$python lacks the module venv or ensurepip, which builds .venv." \
  "On Debian or Ubuntu: sudo apt install python3-venv" \
  "Or name another Python, $oldest to $newest: make TARGET PYTHON=..."

# If .venv is activated, then $python is in it, and is about to go.
base=$("$python" -c "import os, sys; print(os.path.realpath(sys.executable))")
if [ -e .venv ]; then
  echo "Replacing .venv, which is incomplete, or is of another Python or folder."
fi
echo "Building .venv with $version."
rm -rf .venv
"$base" -m venv .venv
