"""Asks the hosts what they make of a root prompt in UTF-16. Run it from tests/, with the hosts' folder."""

import sys
import tempfile
from pathlib import Path

from hosts.listings import PROGRAMS, start

PROMPTS = {"claude": "CLAUDE.md", "codex": "AGENTS.md"}
WORDS = "Always sort the rows first"
# Whether the model is sent the words, by encoding. Both hosts gave these answers.
RECORDED = {"utf-8": True, "utf-16": False}


def is_sent(host, modules, encoding):
    with tempfile.TemporaryDirectory() as scratch:
        (project := Path(scratch, "project")).mkdir()
        (project / PROMPTS[host]).write_text(WORDS + "\n", encoding)
        run = start(PROGRAMS[host], modules, PROGRAMS[host]["arguments"], project, Path(scratch, "home"), {})
    return any(WORDS in text for text in (run.output, *run.requests))


if __name__ == "__main__":
    answers = {
        host: {each: is_sent(host, Path(sys.argv[1], "node_modules"), each) for each in RECORDED} for host in PROMPTS
    }
    print(answers)
    sys.exit(any(answer != RECORDED for answer in answers.values()))
