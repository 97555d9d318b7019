"""A skill in a group of an Agent Plugins package is given by the hosts that listed it in a session."""

from plugins.installs import PLAIN
from plugins.sessions import SESSIONS
from repositories import Repository


def test_only_the_hosts_that_search_groups_give_the_skill(tmp_path):
    sessions = [SESSIONS[f"{host}: portable with a group"] for host in ("codex", "copilot")]
    routes = Repository(tmp_path / "shop").write(PLAIN).write(sessions[0].edits).check()["hosts"]["routes"]
    giving = {host for route in routes if "lies-deep" in route["skills"] for host in route["hosts"]}
    assert giving == {session.host for session in sessions if session.seen}
