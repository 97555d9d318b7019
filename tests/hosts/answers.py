"""What the hosts answered, as it is kept in answers.jsonl: their versions, then who showed what for each variant."""

import json
from pathlib import Path

from hosts.mutations import mutations
from hosts.variants import Variant, written_variants

from auditor.judge.hosts import load_hosts

RECORD = Path(__file__).with_name("answers.jsonl")
# By variant, then by host. A host that did not list the variant is absent.
Answers = dict[str, dict[str, str]]


def recorded_variants() -> list[Variant]:
    return [*written_variants(), *mutations(seed=1, count=400)]


def pinned_versions() -> dict[str, str]:
    return {id: host.version for id, host in load_hosts().items()}


def read_answers() -> tuple[dict[str, str], Answers]:
    versions, *lines = map(json.loads, RECORD.read_text("utf-8").splitlines())
    return versions, {
        name: {host: text for text, hosts in shown.items() for host in hosts.split()} for name, shown in lines
    }


def write_answers(answers: Answers) -> None:
    lines: list[object] = [pinned_versions()]
    for name, by_host in answers.items():
        shown = {text: " ".join(host for host in by_host if by_host[host] == text) for text in by_host.values()}
        lines.append([name, shown])
    RECORD.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
