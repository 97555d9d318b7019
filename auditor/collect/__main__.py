"""The collector in a new Python, for a judge that cannot fork it."""

import sys

from auditor.collect.server import serve
from auditor.system.lifetime import run_and_exit

if __name__ == "__main__":
    run_and_exit(lambda: serve(sys.stdin.buffer, sys.stdout.buffer))
