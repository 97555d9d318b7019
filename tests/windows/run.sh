#!/usr/bin/env bash
# Runs the tests with Windows builds of Python and git, under wine. Usage: run.sh FOLDER [PYTEST ARGUMENTS]
# Needs micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"
home=$(cd "$1" && pwd)
shift
export WINEPREFIX="$home/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml=;winedbg.exe="

if [ ! -e "$home/ready" ]; then
  # From 3.12 on, Python asks Windows about itself in a way that wine 8 lacks.
  micromamba create -q -y -p "$home/python" --platform win-64 -c conda-forge python=3.11
  micromamba create -q -y -p "$home/git" --platform win-64 -c conda-forge git ||
    echo "Git for Windows could not be installed, so the tests that need git are skipped"
  python3 -m pip wheel -q --no-deps -w "$home/wheel" "$project"
  python3 -m pip install -q --platform win_amd64 --python-version 3.11 --only-binary=:all: \
    --target "$home/python/Lib/site-packages" "$home"/wheel/*.whl pytest hypothesis colorama
  # Wine 8 lacks a library from which Rust's extensions take random numbers.
  printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$home/random.def"
  x86_64-w64-mingw32-ld --dll -e 0 -o "$home/python/bcryptprimitives.dll" "$home/random.def"
  touch "$home/ready"
fi

export WINEPATH="Z:$home/python;Z:$home/python/Library/bin;Z:$home/git/Library/bin" PYTHONPATH="Z:$project"
cd "$project"
mapfile -t left_out < <(sed -n 's/^tests.*::.*/--deselect=&/p; s/^tests[^:]*$/--ignore=&/p' tests/windows/left_out.txt)
wine "$home/python/python.exe" -m pytest -q -p no:cacheprovider "${left_out[@]}" "$@" </dev/null 2>&1 | cat
