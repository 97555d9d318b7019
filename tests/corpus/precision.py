"""How many of the errors and warnings of `auditor check` are defects. The method is in references/precision.md.

With no clones it gives the figures of the draw as it was labelled. With folders of clones, each called owner+name, it
gives today's figures on the same labels, check by check. `--draw` prints a new sample of those clones, to be labelled.
"""

import argparse
import csv
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from compare import PROJECT, findings

HERE = Path(__file__).parent
AIMS = {"error": 0.9, "warning": 0.6}
MOST_PER_RULE = 3
# With fewer, a share says too little to earn a level or to lose one.
LEAST_LABELS, LEAST_REPOSITORIES = 8, 3


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def labels_in(folder):
    """Those of every sample at or below a folder, each with its repository's commit."""
    for path in sorted(folder.rglob("labels.tsv")):
        commits = {row["repository"]: row["commit"] for row in table(path.with_name("repositories.tsv"))}
        yield from (row | {"commit": commits[row["repository"]]} for row in table(path))


def grouped(rows, *keys):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row.get(key, "") for key in keys)].append(row)
    return sorted(groups.items())


def draw(folders):
    out = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    out.writerow(["repository", "rule", "check", "level", "path", "line", "fingerprint", "label", "why"])
    for clone in sorted(clone for folder in folders for clone in folder.iterdir()):
        shown = [each for each in findings(PROJECT, "check", clone).values() if each["level"] in AIMS]
        for (rule, level), group in grouped(shown, "criterion", "level"):
            for each in random.Random(2028).sample(group, min(MOST_PER_RULE, len(group))):
                place = each["path"], each["line"], each["fingerprint"]
                out.writerow([clone.name.replace("+", "/"), rule, each["check"], level, *place, "", ""])


def findings_at(repository, commit, folders):
    sources = (folder.resolve() / repository.replace("/", "+") for folder in folders)
    for source in (source for source in sources if source.is_dir()):
        if subprocess.run(["git", "-C", source, "cat-file", "-e", commit], capture_output=True).returncode == 0:
            with tempfile.TemporaryDirectory() as scratch:
                git = ["git", "-C", scratch]
                subprocess.run([*git, "clone", "-q", "--shared", "--no-checkout", source, "."], check=True)
                # The origin tells which of a README's install commands are the repository's own.
                subprocess.run([*git, "remote", "set-url", "origin", f"https://github.com/{repository}"], check=True)
                # A partial clone may lack large files, and the rest arrives all the same.
                subprocess.run([*git, "checkout", "-qf", commit], capture_output=True)
                return findings(PROJECT, "check", Path(scratch))
    sys.exit(f"no clone of {repository} has the commit {commit}")


def at_todays_levels(labels, folders):
    for (repository, commit), rows in grouped(labels, "repository", "commit"):
        found = findings_at(repository, commit, folders)
        for row in rows:
            finding = found.get(row["fingerprint"], {"level": "gone", "check": ""})
            yield row | {"level": finding["level"], "check": finding["check"]}


def counts_either_way(row):
    """A dead link in SKILL.md is wrong even where an agent gets by, so a cosmetic one is left out."""
    return row["label"] != "unsure" and (row["rule"], row["label"]) != ("L-09", "cosmetic")


def defects(rows):
    return [row for row in rows if row["label"] == "defect"]


def repositories(rows):
    return {row["repository"] for row in rows}


def share(part, whole):
    return f"{len(part)} of {len(whole)} ({len(part) / len(whole):.0%})" if whole else "none"


def standing(rows, aim):
    if len(rows) < LEAST_LABELS or len(repositories(rows)) < LEAST_REPOSITORIES:
        return "few labels"
    return "meets the aim" if len(defects(rows)) >= aim * len(rows) else "FALLS SHORT"


def report(labels):
    counted = list(filter(counts_either_way, labels))
    for level in (*AIMS, "note"):
        given = [row for row in counted if row["level"] == level]
        print(f"{level}s that are defects:", share(defects(given), given))
        for (rule, check), rows in grouped(given, "rule", "check"):
            figures = f"{share(defects(rows), rows):16} in {len(repositories(rows)):2} repositories"
            print(f"  {rule} {check:32} {figures}  {standing(rows, AIMS[level]) if level in AIMS else ''}".rstrip())
    errors, real = [row for row in labels if row["level"] == "error"], defects(labels)
    print("failed repositories that have a real error:", share(repositories(defects(errors)), repositories(errors)))
    print("defects that are shown:", share([row for row in real if row["level"] in AIMS], real))
    print("defects that are in the JSON:", share([row for row in real if row["level"] != "gone"], real))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="*")
    parser.add_argument("--draw", action="store_true")
    parser.add_argument("--tuning", action="store_true", help="use the tuning samples in place of the draw")
    args = parser.parse_args()
    if args.draw:
        draw(args.clones or parser.error("--draw needs a folder of clones"))
        return
    if args.tuning and not args.clones:
        parser.error("--tuning needs a folder of clones")
    folder = HERE / ("tuning" if args.tuning else "draw")
    labels = list(labels_in(folder)) or parser.error(f"{folder} has no labels")
    report(list(at_todays_levels(labels, args.clones)) if args.clones else labels)


if __name__ == "__main__":
    main()
