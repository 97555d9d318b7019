"""Orders the versions of plugins, which look like semantic versions but need not be."""

import re


def version_order(version: str) -> tuple[list[int], bool, list[tuple[int, int, str]]]:
    """A key for sorting: 1.9.0, then 1.10.0-beta.2, then 1.10.0, which is also written 1.10."""
    release, _, preview = version.partition("+")[0].partition("-")
    words = re.findall(r"[0-9]{1,18}|[^0-9.]+", preview)
    labels = [(0, int(word), "") if word[0] in "0123456789" else (1, 0, word) for word in words]
    numbers = [int(number) for number in re.findall(r"[0-9]{1,18}", release)]
    return numbers + [0] * (4 - len(numbers)), not preview, labels
