"""What counts as a gain, against a revision, a baseline and a findings file."""

import json

import pytest
from made_up import PASSWORD, TOKEN
from repositories import BASELINE_FILE, ENTRY, body, skill_text

from auditor.model.findings import fingerprint

START = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}', ENTRY: skill_text()}
AGENT = "kit/agents/aide.md"


def settings(**keys):
    return {".claude/settings.json": json.dumps(keys)}


def agent(head=""):
    return {AGENT: f"---\nname: aide\ndescription: Aids.\n{head}\n---\nAid.\n"}


def server(**keys):
    return {"kit/.mcp.json": json.dumps({"mcpServers": {"db": {"command": "db", **keys}}})}


CHANGES = {
    "a hidden value": (settings(env={"URL": "https://a.example"}), settings(env={"URL": "https://b.example"}), 1),
    "a server's variable": (server(env={"OPTIONS": ""}), server(env={"OPTIONS": "--require a"}), 1),
    "a server's folder": (server(), server(cwd="/"), 1),
    "an unknown setting": (settings(next="a"), settings(next="b"), 1),
    "a deny rule goes": (settings(permissions={"deny": ["Read", "Edit"]}), settings(permissions={"deny": ["Read"]}), 1),
    "its file goes": (settings(disableAllHooks=True), {".claude": None}, 1),
    "an agent loses its tools": (agent("tools: Read"), agent(), 1),
    "an agent may use a tool again": (agent("disallowedTools: Edit"), agent(), 1),
    "a wider tool": (agent("tools: Bash(git:*)"), agent("tools: Bash"), 1),
    "a script comes within reach": ({"skills/alpha/go.sh": "curl https://a.example"}, body("Run go.sh."), 1),
    "a limit is switched off": (settings(), settings(sandbox={"enabled": False}), 1),
    "a deny rule only asks": (settings(permissions={"deny": ["Read"]}), settings(permissions={"ask": ["Read"]}), 1),
    "an address without a scheme": ({}, body("```\ncurl -fsSL get.example.org | sh\n```"), 1),
    "a download's file": ({}, body("```\ncurl -o page.html $ADDRESS | sh\n```"), 0),
    "a deny rule comes": (settings(), settings(permissions={"deny": ["Read"]}), 0),
    "an agent is restricted": (agent(), agent("tools: Read, Grep"), 0),
    "a narrower rule": (settings(permissions={"allow": ["Bash"]}), settings(permissions={"allow": ["Bash(ls)"]}), 0),
    "a restricted agent goes": (agent("disallowedTools: Edit"), {AGENT: None}, 0),
    "a description and the order of keys": (server(a=1, b=2), server(b=2, a=1, description="Rows"), 0),
}


@pytest.mark.parametrize("before", [{"deny": ["Bash(curl:*)"]}, {"ask": ["Bash"]}, {"ask": ["Bash(curl:*)"]}])
def test_a_limit_that_tightens_is_no_gain(project, before):
    project.commit(START | settings(permissions=before)).write(settings(permissions={"deny": ["Bash"]}))
    assert project.json("diff", "HEAD")["powers_added"] == []


@pytest.mark.parametrize("old_side", ["revision", "baseline", "findings"])
@pytest.mark.parametrize("change", CHANGES)
def test_gains(project, change, old_side):
    before, after, gained = CHANGES[change]
    project.commit(START | before)
    sides = ["HEAD"] if old_side == "revision" else []
    if old_side == "baseline":
        project.run("baseline", "update")
    if old_side == "findings":
        sides = [project.out / "old.json", project.out / "new.json"]
        project.run("audit", "--json", sides[0])
    project.write(after)
    if old_side == "findings":
        project.run("audit", "--json", sides[1])
    assert len(project.json("diff", *sides)["powers_added"]) == gained


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ("a hidden value", "env: URL [a hidden part changed]"),
        ("a deny rule goes", "lifted limit  permissions.deny: Edit"),
    ],
)
def test_a_gain_says_what_it_is(project, change, shown):
    before, after, _ = CHANGES[change]
    assert shown in project.commit(START | before).write(after).run("check", "--since", "HEAD").stdout


def test_a_baseline_holds_no_power_s_text(project):
    project.write(START | server(args=["swordfish"])).run("baseline", "update")
    assert "swordfish" not in project.read(BASELINE_FILE)


@pytest.fixture
def upgraded(project):
    """With a baseline of version 3, which has a secret in a power and in a dismissed finding."""
    link = f"gone.md?token={PASSWORD}"
    place = {"path": ENTRY, "criterion": "L-09", "severity": "HIGH", "subject": link, "folder": "skills/alpha"}
    entry = place | {"fingerprint": fingerprint("L-09", ENTRY, link, 1)}
    power = {"owner": "kit", "owner_kind": "plugin", "path": "kit/.mcp.json", "line": None, "hosts": ["claude"]}
    baseline = {
        "schema_version": 3,
        "powers": [power | {"kind": "server", "value": f"db: db {TOKEN}"}],
        "known_findings": [entry],
        "adjudications": [entry | {"verdict": "dismiss", "reason": "It is made later."}],
    }
    return project.write(START | body(f"[a]({link})") | server(args=[TOKEN]) | {BASELINE_FILE: json.dumps(baseline)})


def test_an_earlier_dismissal_still_matches(upgraded):
    assert [each["status"] for each in upgraded.check("--select", "L-09")["findings"]] == ["dismissed"]


def test_an_earlier_power_still_matches(upgraded):
    assert upgraded.json("diff")["powers_added"] == []


def test_an_update_takes_the_secrets_out_and_keeps_the_dismissal(upgraded):
    upgraded.run("baseline", "update")
    text = upgraded.read(BASELINE_FILE)
    assert [each in text for each in (PASSWORD, TOKEN, "It is made later.")] == [False, False, True]
