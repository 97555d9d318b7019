"""Frontmatters with the slips that people and editors make, one to three to a file, drawn from a seed."""

import re
from collections.abc import Callable
from pathlib import Path
from random import Random

from hosts.variants import Variant, variant

# The shapes that published frontmatters take.
SHAPES = [
    "name: $ID\ndescription: Files notes by date and topic. Use when the inbox is full, or on request.",
    'name: $ID\ndescription: "Files notes. Use when asked to \\"tidy up\\": by date, or by topic."\nlicense: MIT',
    "name: $ID\ndescription: 'Files notes; it''s quick.'\nrisk: low\nsource: community\nadded: 2025-03-04",
    "name: $ID\ndescription: >-\n  Files notes by date and topic.\n  Use when the inbox is full.\nallowed-tools:\n"
    "  - Read\n  - Bash(git log:*)",
    "name: $ID\ndescription: |\n  Files notes by date.\n\n  Triggers:\n  - tidy up\n  - file this\nversion: 1.2.0",
    "name: $ID\ndescription: Files notes (by date) and\n  by topic too.\nmetadata:\n  author: Team Notes\n"
    '  version: "2"\n  tags: [notes, inbox]',
    'description: Files notes by topic.\nname: $ID\nargument-hint: "[topic]"\nuser-invocable: true\n'
    "allowed-tools: Read, Grep\ncompatibility: Needs git and a shell",
]
_WORDS = [
    *(": ", ":", " #", "#", " --- ", "---", " -- ", '"', "'", "\\", "\\n", "\t", "`x`", "*", "&", "!", "%", "@", "|"),
    *(" > ", "[", "]", "{", "}", ", ", " - ", "? ", "é", "語", "🙂", "\xa0", "“", "—", "<b>", "...", " e.g.: ", "\x0c"),
]
_STARTS = ["[x] ", "{x} ", "*", "**x** ", "`x` ", "@", '"x" ', "'x' ", "- ", "> ", "| ", "# ", "%", "(x) ", "<x> ", "="]
_VALUES = ["", "~", "true", "no", "12", "1.0", "2025-01-02", "[]", "[a, b]", "{a: b}", "''", "a: b", "<a> [b]", "[a] b"]
_KEYS = [
    *("allowed-tools", "argument-hint", "user-invocable", "disable-model-invocation", "metadata", "license", "model"),
    *("compatibility", "when_to_use", "version", "tags", "paths", "tools", "context", "hooks", "title"),
]
Lines = list[str]


def _in_a_line(change: Callable[[Random, str], str]) -> Callable[[Random, Lines], None]:
    def slip(random: Random, lines: Lines) -> None:
        described = [number for number, line in enumerate(lines) if line.startswith("description")]
        number = described[0] if described and random.random() < 0.4 else random.randrange(1, len(lines) - 1)
        lines[number] = change(random, lines[number])

    return slip


def _at_a_space(random: Random, line: str, text: str) -> str:
    spaces = [found.start() for found in re.finditer(r"(?<=[^\s:]) |$", line)]
    place = random.choice(spaces)
    return line[:place] + text + line[place:]


def _another_value(random: Random, line: str) -> str:
    key, value = line.partition(": ")[0], random.choice(_VALUES)
    # Two skills of one name would hide each other, so only variants.toml has names without the mark.
    return line if key == "name" else f"{key}: {value}"


def _fence(random: Random, lines: Lines) -> None:
    lines[random.choice([0, -1])] = random.choice(["--- ", "---\t", " ---", "----", "--", "...", "\n---", "--- x", ""])


def _repeat(random: Random, lines: Lines) -> None:
    lines.insert(len(lines) - 1, random.choice(lines[1:-1]))


def _add(random: Random, lines: Lines) -> None:
    line = random.choice([f"{random.choice(_KEYS)}: {random.choice(_VALUES)}"] * 5 + ["", "# note", "  ", "words"])
    lines.insert(random.choice([1, len(lines) - 1, len(lines) - 1]), line)


_SLIPS = [
    *[_in_a_line(lambda random, line: _at_a_space(random, line, random.choice(_WORDS)))] * 5,
    *[_in_a_line(lambda random, line: line.replace(": ", ": " + random.choice(_STARTS), 1))] * 2,
    _in_a_line(lambda random, line: _at_a_space(random, line, random.choice(["\n", "\n ", "\n\t", "\n\n "]) + "and")),
    _in_a_line(_another_value),
    _in_a_line(lambda random, line: re.sub(r"""(?<=: )["'](.*)["']$""", r"\1", line)),
    _in_a_line(lambda random, line: re.sub(r"(?<=: )(.+)", random.choice([r'"\1"', r"'\1'", r'"\1']), line, count=1)),
    _in_a_line(lambda random, line: random.choice(["", " ", "\t", "    "]) + line.lstrip()),
    _in_a_line(lambda random, line: line.replace(": ", random.choice([":", " : ", ":\t", ":  ", ":\n  ", " = "]), 1)),
    _in_a_line(lambda random, line: random.choice([line.capitalize(), "", line + " ", line + " # note"])),
    _in_a_line(lambda random, line: _at_a_space(random, line, " more" * random.choice([100, 210, 320]))),
    _fence,
    _repeat,
    *[_add] * 3,
]


def mutations(seed: int, count: int, shapes: list[str] = SHAPES) -> list[Variant]:
    random = Random(seed)
    variants = []
    for number in range(count):
        lines = ["---", *random.choice(shapes).split("\n"), "---"]
        for _ in range(random.choice([1, 1, 2, 3])):
            random.choice(_SLIPS)(random, lines)
        text = "\n".join(lines) + "\n\nSteps of $ID.\n"
        text = random.choice([text] * 17 + [text.replace("\n", "\r\n")] * 2 + ["\ufeff" + text])
        # Whatever becomes of the name, the description then still tells the variant.
        text = re.sub(r"(?<=[a-z]{3}) (?=[a-z]{3})", " $ID ", text, count=1)
        variants.append(variant(f"mutation.{seed}.{number}", text))
    return variants


def shapes_in(folder: Path) -> list[str]:
    """The frontmatters of a checkout's skills, to mutate in place of ours."""
    texts = (path.read_text("utf-8", "replace") for path in sorted(folder.glob("**/SKILL.md")) if path.is_file())
    found = (re.match(r"---\n(.+?)\n---\n", text, re.S) for text in texts)
    return [re.sub(r"(?m)^name:.*", "name: $ID", match[1]) for match in found if match]
