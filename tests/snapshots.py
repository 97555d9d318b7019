"""Records whole outputs on the sample, for test_snapshots.py."""

import shutil
import tempfile
from pathlib import Path

from repositories import PROJECT, Repository

FOLDER = PROJECT / "tests" / "recorded"
COMMANDS = {
    "check.txt": "check --all --verbose",
    "check-lines.txt": "check --all --format line",
    "audit.txt": "audit --no-gates",
    "audit-report.txt": "audit --no-gates --report -",
    "hosts.txt": "hosts",
    "cost.txt": "cost",
    "powers.txt": "powers",
}


def output_of(name, scratch):
    sample = Repository(scratch / "sample")
    shutil.copytree(PROJECT / "tests" / "sample", sample.root, dirs_exist_ok=True)
    done = sample.commit().run(*COMMANDS[name].split())
    return f"$ auditor {COMMANDS[name]}\n{done.stdout}[exit {done.returncode}]\n"


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in COMMANDS:
        with tempfile.TemporaryDirectory() as scratch:
            (FOLDER / name).write_text(output_of(name, Path(scratch)), "utf-8", newline="\n")
