"""What the hosts answered, as it is kept in answers.jsonl: a line per variant, with who showed which description."""

import json
from pathlib import Path

from hosts.mutations import mutations
from hosts.variants import Variant, written_variants

RECORD = Path(__file__).with_name("answers.jsonl")
# By variant, then by host. A host that did not list the variant is absent.
Answers = dict[str, dict[str, str]]


def recorded_variants() -> list[Variant]:
    return [*written_variants(), *mutations(seed=1, count=400)]


def read_answers() -> Answers:
    lines = map(json.loads, RECORD.read_text("utf-8").splitlines() if RECORD.exists() else ())
    return {name: {host: text for text, hosts in shown.items() for host in hosts.split()} for name, shown in lines}


def write_answers(answers: Answers) -> None:
    lines = []
    for name, by_host in answers.items():
        shown = {text: " ".join(host for host in by_host if by_host[host] == text) for text in by_host.values()}
        lines.append(json.dumps([name, shown]) + "\n")
    RECORD.write_text("".join(lines), "utf-8")
