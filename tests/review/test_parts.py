"""`check --since` and `diff` list the same parts: those that users gain, lose, or get with another behaviour."""

import json

import pytest
from branches import (
    AGENT,
    COMMAND,
    HOOKS,
    LOCAL,
    MANIFEST,
    PLUGIN,
    SERVERS,
    SORT,
    branched,
    hooks,
    market,
    moved,
    parts,
    review,
    servers,
)
from repositories import MARKET, skill_text

from auditor.model import limits

GUIDED = "Read [the guide](references/guide.md)."


def sort(description="Puts rows in order.", extra="", body=GUIDED):
    return {f"{SORT}/SKILL.md": skill_text("sort", description, body, extra)}


def remote(**source):
    return {"name": "maps", "source": {"source": "github", "repo": "them/maps", **source}}


CASES = {
    "a new skill": (
        {f"{PLUGIN}/skills/split/SKILL.md": skill_text("split")},
        ["added skill split: in the plugin rows"],
    ),
    "a skill deleted whole": ({SORT: None}, ["removed skill sort: deleted"]),
    "a command deleted": ({COMMAND: None}, ["removed command tally: deleted"]),
    "a description": (
        sort("Sorts anything."),
        ["changed skill sort: description: Puts rows in order. → Sorts anything."],
    ),
    "who may start it": (
        sort(extra="disable-model-invocation: true\n"),
        ["changed skill sort: disable-model-invocation: unset → true"],
    ),
    "who may start it in Codex": (
        {f"{SORT}/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"},
        ["changed skill sort: agents/openai.yaml:policy.allow_implicit_invocation: unset → false"],
    ),
    "what it may do": (
        {AGENT: skill_text("counter", "Counts rows.", "Count them.", "tools: [Read, Bash]\n")},
        ["changed agent counter: tools: Read → Read, Bash"],
    ),
    "a file that a hook's script runs": (
        {f"{PLUGIN}/lib/save.sh": "echo other\n"},
        [f"changed hook Stop: files that it reaches changed: {PLUGIN}/lib/save.sh"],
    ),
    "a hook's event": (
        {HOOKS: hooks('sh "${CLAUDE_PLUGIN_ROOT}/hooks/stop.sh"', "SessionEnd")},
        ["added hook SessionEnd: in the plugin rows", f"removed hook Stop: no longer offered by {HOOKS}"],
    ),
    "a server's arguments": (
        {SERVERS: servers(tables={"command": "tables", "args": []})},
        ["changed server tables: args changed"],
    ),
    "a remote plugin": (
        {MARKET: market(LOCAL, remote())},
        ["added plugin maps: from them/maps, not pinned"],
    ),
    "only the body": (sort(body=f"{GUIDED} Keep ties."), []),
    "a key set to its default": (sort(extra="user-invocable: true\n"), []),
    "a description wrapped otherwise": (sort(">\n  Puts rows\n  in order."), []),
    "a script saved with CRLF": ({f"{PLUGIN}/lib/save.sh": "echo saved\r\n"}, []),
    "a server's file laid out otherwise": (
        {SERVERS: json.dumps({"mcpServers": {"tables": {"args": ["--read-only"], "command": "tables"}}})},
        [],
    ),
}


@pytest.mark.parametrize(("change", "expected"), CASES.values(), ids=CASES)
def test_both_commands_list_the_same_parts(tmp_path, change, expected):
    repo = branched(tmp_path).commit(change)
    assert parts(review(repo)) == expected
    assert parts(repo.json("diff", "main")) == expected


def test_a_pin_is_shown_old_and_new(tmp_path):
    repo = branched(tmp_path, {MARKET: market(LOCAL, remote(sha="a" * 40))})
    audit = review(repo.commit({MARKET: market(LOCAL, remote(sha="b" * 40, repo="others/maps"))}))
    what = f"source: them/maps → others/maps; pin: {'a' * 40} → {'b' * 40}"
    assert audit["parts_changed"] == [{"kind": "plugin", "name": "maps", "path": MARKET, "what": what, "plugin": ""}]


def test_entries_on_one_line_are_told_apart(tmp_path):
    def on_one_line(pin):
        return {MARKET: market(remote(ref=pin), LOCAL).replace("\n", "")}

    repo = branched(tmp_path, on_one_line("v1")).commit(on_one_line("v2"))
    assert parts(review(repo)) == ["changed plugin maps: pin: v1 → v2"]


def test_a_folder_that_a_server_names_is_part_of_it(tmp_path):
    tables = {"command": "tables", "args": ["${CLAUDE_PLUGIN_ROOT}/queries"]}
    other = {"command": "other"}
    repo = branched(tmp_path, {SERVERS: servers(tables=tables, other=other), f"{PLUGIN}/queries/a.sql": "select 1\n"})
    assert parts(review(repo.commit({f"{PLUGIN}/queries/b.sql": "drop table t\n"}))) == [
        f"changed server tables: files that it reaches changed: {PLUGIN}/queries/b.sql"
    ]


ROOT = "${CLAUDE_PLUGIN_ROOT}"
OWN_HOOK = f"hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: sh {ROOT}/lib/own.sh\n"
REACHED = {
    "deep in a named folder": (
        {SERVERS: servers(tables={"command": "uv", "args": ["run", "--directory", f"{ROOT}/app", "tables"]})},
        f"{PLUGIN}/app/src/tables/main.py",
        "server tables",
    ),
    "in the plugin's folder, where it starts": (
        {SERVERS: servers(tables={"command": "bun", "args": ["run", "--cwd", ROOT, "start"]})},
        f"{PLUGIN}/server.ts",
        "server tables",
    ),
    "from a skill's own hook": (sort(extra=OWN_HOOK), f"{PLUGIN}/lib/own.sh", "skill sort"),
    "imported by a project's hook": (
        {".claude/settings.json": hooks("python3 tools/stop.py"), "tools/stop.py": "import saving\n"},
        "tools/saving.py",
        "hook Stop",
    ),
}


@pytest.mark.parametrize(("files", "path", "part"), REACHED.values(), ids=REACHED)
def test_a_part_changes_with_a_file_that_it_reaches(tmp_path, files, path, part):
    repo = branched(tmp_path, files | {path: "one\n"}).commit({path: "two\n"})
    assert parts(review(repo)) == [f"changed {part}: files that it reaches changed: {path}"]


def test_a_part_that_cannot_be_read_is_not_called_removed(tmp_path):
    audit = review(branched(tmp_path).write({SERVERS: " " * (limits.FILE_BYTES + 1)}))
    assert (audit["exit"], parts(audit)) == (2, [])


def test_a_plugin_that_moves_with_its_entry_changes_nothing(tmp_path):
    repo = moved(branched(tmp_path), PLUGIN, "packages/rows")
    assert parts(review(repo.commit({MARKET: market({"name": "rows", "source": "./packages/rows"})}))) == []


def test_a_renamed_skill_is_one_change(tmp_path):
    repo = moved(branched(tmp_path), SORT, f"{PLUGIN}/skills/order")
    repo.commit({f"{PLUGIN}/skills/order/SKILL.md": skill_text("order", body=GUIDED)})
    assert parts(review(repo)) == ["changed skill order: name: sort → order"]


def test_parts_come_first_and_those_of_a_whole_plugin_are_counted(tmp_path):
    repo = branched(tmp_path).commit({MARKET: market()})
    first = f"removed plugin rows: no longer offered by {MARKET}, with 2 skills, 1 command, 1 agent, 1 hook, 1 server"
    assert repo.run("check", "--since", "main", "--new-only").stdout.startswith(first)
    assert repo.run("diff", "main").stdout.startswith(first)


def test_the_reports_list_the_parts(tmp_path):
    repo = branched(tmp_path).commit({COMMAND: None})
    listed = f"## Parts removed\n\n- command `tally`, `{COMMAND}`: deleted\n"
    assert listed in repo.run("check", "--since", "main", "--report", "-").stdout
    assert listed in repo.run("diff", "main", "--report", "-").stdout


def test_two_findings_files_keep_their_parts_and_powers(tmp_path):
    repo = branched(tmp_path)
    repo.run("audit", "--json", repo.out / "old.json")
    repo.commit({SERVERS: servers(tables={"command": "other", "args": ["--read-only"]})})
    repo.run("audit", "--json", repo.out / "new.json")
    diff = repo.json("diff", repo.out / "old.json", repo.out / "new.json")
    assert parts(diff) == ["changed server tables: command changed"]
    assert [power["kind"] for power in diff["powers_added"]] == ["server"]


def test_a_long_file_that_gains_two_lines_is_no_news(tmp_path):
    guide = f"{SORT}/references/guide.md"
    repo = branched(tmp_path, {guide: "A line.\n" * 1200}).commit({guide: "A line.\n" * 1202})
    assert "C-06" not in repo.run("diff", "main").stdout
    assert "C-06" not in repo.run("audit", "--since", "main", "--new-only").stdout
    assert "C-06" in repo.run("diff", "main", "--verbose").stdout


@pytest.mark.parametrize(("version", "expected"), [("1.0.0", [("G-03", "warning")]), ("1.0.1", [])])
def test_check_warns_of_an_update_that_will_never_arrive(tmp_path, version, expected):
    repo = branched(tmp_path, {MANIFEST: '{"name": "rows", "version": "1.0.0"}'})
    audit = review(repo.commit({MANIFEST: f'{{"name": "rows", "version": "{version}"}}', **sort(body="Other steps.")}))
    assert [(f["criterion"], f["level"]) for f in audit["findings"] if f["status"] == "new"] == expected


def test_a_review_is_the_same_with_the_base_in_a_worker(tmp_path):
    repo = branched(tmp_path).commit({COMMAND: None, f"{SORT}/references/guide.md": None})
    alone, shared = (repo.json("check", "--since", "main", "--jobs", jobs, env={}) for jobs in (1, 2))
    assert shared == alone
    assert shared["exit"] == 1
