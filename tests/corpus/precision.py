"""How many of the errors and warnings of `auditor check` are defects. The method is in references/precision.md.

With no arguments it gives the figures of the labelled draw. With a folder of clones, each called owner+name, it gives
today's figures on the same labels. `--draw` prints a new sample of those clones, to be labelled.
"""

import argparse
import csv
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from compare import PROJECT, findings

HERE = Path(__file__).parent
SHOWN = ("error", "warning")
MOST_PER_RULE = 3


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def draw(clones):
    out = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    out.writerow(["repository", "rule", "level", "path", "line", "fingerprint", "label", "why"])
    for clone in sorted(clones.iterdir()):
        groups = defaultdict(list)
        for finding in findings(PROJECT, "check", clone).values():
            if finding["level"] in SHOWN:
                groups[finding["criterion"], finding["level"]].append(finding)
        for (rule, level), group in sorted(groups.items()):
            for each in random.Random(2028).sample(group, min(MOST_PER_RULE, len(group))):
                place = each["path"], each["line"], each["fingerprint"]
                out.writerow([clone.name.replace("+", "/"), rule, level, *place, "", ""])


def at_todays_levels(labels, repositories, clones):
    commits = {row["repository"]: row["commit"] for row in repositories}
    for name in sorted({row["repository"] for row in labels}):
        with tempfile.TemporaryDirectory() as scratch:
            git = ["git", "-C", scratch]
            source = clones.resolve() / name.replace("/", "+")
            subprocess.run([*git, "clone", "-q", "--shared", "--no-checkout", source, "."], check=True)
            subprocess.run([*git, "cat-file", "-e", commits[name]], check=True)
            # A partial clone may lack large files, and the rest arrives all the same.
            subprocess.run([*git, "checkout", "-qf", commits[name]], capture_output=True)
            found = findings(PROJECT, "check", Path(scratch))
        for row in labels:
            if row["repository"] == name:
                yield row | {"level": found.get(row["fingerprint"], {}).get("level", "gone")}


def is_noise(row):
    """A dead link in SKILL.md is wrong even where an agent gets by, so it counts neither way."""
    return row["label"] not in ("defect", "unsure") and (row["rule"], row["label"]) != ("L-09", "cosmetic")


def share(part, whole):
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "none"


def report(labels):
    defects = Counter((row["level"], row["rule"]) for row in labels if row["label"] == "defect")
    counted = defects + Counter((row["level"], row["rule"]) for row in labels if is_noise(row))
    for level in SHOWN:
        keys = sorted(key for key in counted if key[0] == level)
        print(f"{level}s that are defects:", share(*(sum(each[key] for key in keys) for each in (defects, counted))))
        print("  " + ", ".join(f"{key[1]} {defects[key]}/{counted[key]}" for key in keys))
    errors = [row for row in labels if row["level"] == "error"]
    failed, rightly = ({r["repository"] for r in errors if r["label"] == "defect" or every} for every in (True, False))
    print("failed repositories that have a real error:", share(len(rightly), len(failed)))
    print("defects that are shown:", share(sum(defects[key] for key in defects if key[0] in SHOWN), defects.total()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="?")
    parser.add_argument("--draw", action="store_true")
    parser.add_argument("--tuning", action="store_true", help="use the tuning sample in place of the draw")
    args = parser.parse_args()
    if args.draw:
        draw(args.clones or parser.error("--draw needs a folder of clones"))
    else:
        folder = HERE / "tuning" if args.tuning else HERE
        labels, repositories = table(folder / "labels.tsv"), table(folder / "repositories.tsv")
        report(list(at_todays_levels(labels, repositories, args.clones)) if args.clones else labels)


if __name__ == "__main__":
    main()
