"""Reads commit subjects and prints them under Added, Fixed and Changed."""

import sys

HEADINGS = {"add": "Added", "fix": "Fixed"}

if __name__ == "__main__":
    groups: dict[str, list[str]] = {}
    for subject in filter(None, map(str.strip, sys.stdin)):
        groups.setdefault(HEADINGS.get(subject.split()[0].lower(), "Changed"), []).append(subject)
    for heading, subjects in sorted(groups.items()):
        print(f"## {heading}", *(f"- {subject}" for subject in subjects), sep="\n")
