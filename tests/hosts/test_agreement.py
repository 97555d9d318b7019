"""`auditor hosts` against what the real hosts answered. No host is needed: `make hosts` records the answers."""

import pytest
from hosts.agreement import compare
from hosts.answers import pinned_versions, read_answers, recorded_variants
from hosts.listings import PROGRAMS

VERSIONS, ANSWERS = read_answers()
VARIANTS = recorded_variants()
# Where we are known to differ, or where the comparison cannot tell what was written.
KNOWN_MISSES = {
    "description.bang": "claude claude-plugin codex copilot gemini skills",
    "description.block-list": "gemini",
    "description.escape-character": "claude claude-plugin",
    "description.list": "gemini",
    "description.list-with-colon": "codex gemini",
    "description.quote-first-then-colon": "opencode",
    "description.quoted-tight-comment": "claude claude-plugin",
    "file.close-joined": "claude claude-plugin",
    "file.unclosed-rule-later": "gemini",
    "keys.anchor-twice": "codex copilot opencode skills",
    "keys.empty-key": "claude-plugin skills",
    "keys.flow-two-commas": "opencode",
    "mutation.1.111": "opencode",
    "mutation.1.154": "claude claude-plugin",
    "mutation.1.24": "claude claude-plugin",
    "mutation.1.305": "opencode",
    "mutation.1.321": "gemini",
    "mutation.1.47": "gemini",
    "mutation.1.79": "claude claude-plugin",
    "mutation.1.98": "claude claude-plugin",
    "name.colon-space": "codex",
}


def test_the_record_is_of_these_variants_hosts_and_versions():
    assert pinned_versions() == VERSIONS
    assert list(ANSWERS) == [variant.name for variant in VARIANTS]
    assert {settings.get("like", name) for name, settings in PROGRAMS.items()} == set(VERSIONS)


@pytest.mark.parametrize("program", PROGRAMS)
def test_we_say_what_the_host_did(tmp_path, program):
    misses = compare(tmp_path, VARIANTS, ANSWERS, [program]).misses
    assert {name for name, _ in misses} == {name for name, hosts in KNOWN_MISSES.items() if program in hosts.split()}, (
        misses
    )
    assert len(misses) < 0.02 * len(VARIANTS)
