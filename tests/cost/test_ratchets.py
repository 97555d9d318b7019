"""The rules on growth: what is always loaded, a large SKILL.md, and a plugin that changes under one version."""

import json

import pytest
from repositories import ENTRY, GUIDE, body, check_case, marketplace, places, states

MANIFEST = ".claude-plugin/plugin.json"
RULES_FILE = ".claude/rules/tone.md"


def manifest(version):
    return {MANIFEST: json.dumps({"name": "rows", "version": version}, indent=1)}


@pytest.fixture
def recorded(repo):
    assert repo.write({"AGENTS.md": "Be brief.\nBe exact.\n"}).run("baseline", "update").returncode == 0
    return repo


def test_a_new_rules_file_is_growth_until_it_is_recorded(recorded):
    audit = recorded.write({RULES_FILE: "Be kind.\n"}).audit()
    [finding] = audit["findings"]
    assert (places(audit), finding["severity"], audit["exit"]) == ([f"G-01 {RULES_FILE}"], "MID", 0)
    assert finding["observed"] == f"29 characters, where the baseline has 20 ({RULES_FILE} +9)"
    assert recorded.shell(finding["evidence_cmd"]) == 0 and recorded.check()["findings"] == []
    recorded.run("baseline", "update")
    assert recorded.shell(finding["evidence_cmd"]) == 1


def test_text_behind_an_import_still_counts(recorded):
    recorded.write({"AGENTS.md": "@a.md\n", "a.md": "Be brief.\n"})
    assert places(recorded.audit()) == []
    assert places(recorded.write({"a.md": "Be brief.\nBe exact.\nBe kind.\n"}).audit()) == ["G-01 a.md"]


def test_what_a_new_prompt_imports_is_growth(recorded):
    recorded.write({"GEMINI.md": "@./a.md\n", "a.md": "Be kind and be exact.\n"})
    assert places(recorded.audit()) == ["G-01 a.md"]


def test_growth_of_a_root_prompt_is_said_once(recorded):
    audit = recorded.write({"AGENTS.md": "Be brief.\nBe exact.\nBe kind.\n"}).audit()
    assert places(audit) == ["C-10 AGENTS.md"]
    assert "3 lines and 29 bytes, where the baseline has 2 lines and 20 bytes" in audit["findings"][0]["message"]
    assert places(recorded.audit("--ignore", "C-10")) == ["G-01 AGENTS.md"]
    assert places(recorded.write({RULES_FILE: "Go.\n"}).audit()) == ["C-10 AGENTS.md", f"G-01 {RULES_FILE}"]


def test_another_checkout_is_no_growth(recorded):
    audit = recorded.write({"AGENTS.md": "\ufeffBe brief.\r\nBe exact.\r\n"}).audit()
    assert states(audit)["G-01"] == "clean"


def test_a_part_of_the_repository_or_an_older_baseline_is_no_pass(recorded):
    assert states(recorded.audit("--skills", "alpha"))["G-01"] == "not_executed"
    recorded.write({"baseline/baseline.json": '{"root_prompt": {"path": "AGENTS.md", "lines": 2, "bytes": 20}}'})
    assert "G-01 not executed: the baseline has no sizes" in recorded.run("audit", "-v").stdout


@pytest.mark.parametrize(
    ("text", "says"),
    [("a\n" * 495 + "a", None), ("a\n" * 496 + "a", "501 lines"), ("a" * 20_000, "5 lines and 20054 characters")],
    ids=["500 lines", "501 lines", "one long line"],
)
def test_the_recommended_size(tmp_path, text, says):
    check_case(tmp_path, body(text), [f"G-02 {ENTRY}"] if says else [], says=says)


def test_further_growth_of_a_large_skill_is_worse(repo):
    repo.write(body("a" * 21_000)).run("baseline", "update")
    assert [each["status"] for each in repo.audit()["findings"]] == ["known"]
    assert [each["status"] for each in repo.write(body("a" * 22_000)).audit()["findings"]] == ["worse"]


@pytest.mark.parametrize(
    ("edits", "fires"),
    [
        ({GUIDE: "# A better guide\n"}, True),
        ({GUIDE: None}, True),
        ({"hooks/start.sh": "echo\n"}, True),
        ({".mcp.json": "{}\n"}, True),
        ({GUIDE: "# A better guide\n", **manifest("1.0.1")}, False),
        ({GUIDE: "# Guide\r\n"}, False),
        ({"CHANGELOG.md": "a\n", ".github/ci.yml": "a: 1\n", "docs/a.md": "a\n", "skills/alpha/tests/b.py": ""}, False),
    ],
)
def test_a_plugin_that_changes_under_one_version(repo, edits, fires):
    repo.commit(manifest("1.0.0")).write(edits)
    audit = repo.audit("--since", "main", "--select", "G")
    assert places(audit) == [f"G-03 {MANIFEST}:3"] * fires
    for finding in audit["findings"]:
        assert "its version is still 1.0.0" in finding["message"] and repo.shell(finding["evidence_cmd"]) == 0
        assert repo.write(manifest("1.0.1")).shell(finding["evidence_cmd"]) == 1


def test_of_a_root_plugins_other_folders_only_those_that_it_uses_are_shipped(repo):
    hook = {"hooks/start.sh": 'sh "${CLAUDE_PLUGIN_ROOT}/lib/go.sh"\n'}
    repo.commit({**manifest("1.0.0"), **hook, "lib/go.sh": "echo\n", "tools/release.sh": "echo\n"})
    since = ("--since", "main", "--select", "G-03")
    assert places(repo.write({"tools/release.sh": "echo done\n"}).audit(*since)) == []
    assert places(repo.write({"lib/go.sh": "echo go\n"}).audit(*since)) == [f"G-03 {MANIFEST}:3"]


def test_each_plugin_of_a_marketplace_has_its_own_version(repo):
    entries = [{"source": "./a", "version": "1.0"}, {"source": "./b", "version": "1.0"}, {"source": "./c"}]
    repo.commit({**marketplace(*entries), **{f"{name}/commands/go.md": "Go.\n" for name in "abc"}})
    repo.write({"a/commands/go.md": "Run.\n", "c/commands/go.md": "Run.\n"})
    [finding] = repo.audit("--since", "main", "--select", "G-03")["findings"]
    assert (finding["subject"], repo.shell(finding["evidence_cmd"])) == ("a", 0)
    entries[0]["version"] = "1.1"
    assert repo.write(marketplace(*entries)).shell(finding["evidence_cmd"]) != 0


def test_the_version_is_compared_in_diff_and_not_in_a_plain_audit(repo):
    repo.write(manifest("1.0.0")).run("baseline", "update")
    assert "G-03" not in repo.commit().run("diff").stdout
    repo.commit({GUIDE: "# A better guide\n"})
    assert "still 1.0.0" in repo.run("diff").stdout and "still 1.0.0" in repo.run("diff", "HEAD~", "HEAD").stdout
    assert places(repo.audit()) == [] and "G-03, G-04 not executed: only --since" in repo.run("audit", "-v").stdout


def test_facts_collected_since_a_revision_are_compared_by_judge(repo):
    repo.commit(manifest("1.0.0")).write({GUIDE: "# A better guide\n"})
    repo.run("collect", "--since", "main", "--out", repo.out / "facts.json")
    assert places(repo.json("judge", "--facts", repo.out / "facts.json")) == [f"G-03 {MANIFEST}:3"]
