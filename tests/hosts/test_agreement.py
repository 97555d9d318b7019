"""`auditor hosts` against what the real hosts answered. No host is needed: `make hosts` records the answers."""

import pytest
from hosts.agreement import compare
from hosts.answers import pinned_versions, read_answers, recorded_variants
from hosts.listings import PROGRAMS

VERSIONS, ANSWERS = read_answers()
VARIANTS = recorded_variants()
# Where we are known to differ, or where the comparison cannot tell what was written.
KNOWN_MISSES = {
    "claude": "",
}


def test_the_record_is_of_these_variants_hosts_and_versions():
    assert pinned_versions() == VERSIONS
    assert list(ANSWERS) == [variant.name for variant in VARIANTS]
    assert {settings.get("like", name) for name, settings in PROGRAMS.items()} == set(VERSIONS)


@pytest.mark.parametrize("program", PROGRAMS)
def test_we_say_what_the_host_did(tmp_path, program):
    misses = compare(tmp_path, VARIANTS, ANSWERS, [program]).misses
    assert sorted(name for name, _ in misses) == sorted(KNOWN_MISSES[program].split()), misses
    assert len(misses) < 0.02 * len(VARIANTS)
