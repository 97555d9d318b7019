"""Shows how findings differ between two revisions of the product, over a folder of clones.

A revision of `.` is the work tree. Exits 1 if any finding differs.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


def product_at(revision, scratch):
    if revision == ".":
        return PROJECT
    archive = subprocess.run(["git", "-C", PROJECT, "archive", revision], check=True, capture_output=True).stdout
    folder = Path(tempfile.mkdtemp(dir=scratch))
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def findings(product, command, clone):
    """By fingerprint. A clone that the product refuses has none."""
    words = [sys.executable, "-P", "-m", "auditor", command, clone, "--isolated", "--json", "-"]
    done = subprocess.run(words, env=os.environ | {"PYTHONPATH": str(product)}, capture_output=True)
    if not done.stdout:
        print(f"{clone.name}: {done.stderr.decode().strip()}", file=sys.stderr)
    return {each["fingerprint"]: each for each in json.loads(done.stdout or '{"findings": []}')["findings"]}


def level(finding):
    if finding is None:
        return "nothing"
    return finding.get("level") or ("warning" if finding["severity"] == "MID" else "error")


def differences(old, new):
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if level(before) != level(after):
            yield f"{level(before)} -> {level(after)}", after or before
        elif (before["line"], before["message"]) != (after["line"], after["message"]):
            yield "reworded", after


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("old", nargs="?", default="HEAD")
    parser.add_argument("new", nargs="?", default=".")
    parser.add_argument("--command", choices=["check", "audit"], default="check")
    args = parser.parse_args()
    counts = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        products = [product_at(revision, scratch) for revision in (args.old, args.new)]
        for clone in sorted(each for each in args.clones.iterdir() if each.is_dir()):
            for change, finding in differences(*(findings(product, args.command, clone) for product in products)):
                counts[finding["criterion"], change] += 1
                place = f"{clone.name}/{finding['path']}:{finding['line'] or ''}"
                print(change, finding["criterion"], place, finding["observed"], sep="\t")
    for (rule, change), count in sorted(counts.items()):
        print(f"{count:6} {rule} {change}")
    print(f"{counts.total()} findings differ")
    return int(bool(counts))


if __name__ == "__main__":
    sys.exit(main())
