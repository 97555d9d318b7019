"""No output holds a secret, and each finding that lost one can still be proved."""

import json

import pytest
from made_up import KEY_LINE, PASSWORD, TOKEN, TOKEN_BODY
from repositories import ENTRY, GO, GUIDE, body, check_case, described, gate, skill_text

KIT = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'}
SECRETS = (PASSWORD, TOKEN_BODY[:8], KEY_LINE)


def hook(command):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}
    return KIT | {"kit/hooks/hooks.json": json.dumps(hooks)}


LEAKS = {
    "broken JSON": {".mcp.json": f'{{"env": {{"A": "b"\n"API_KEY": "{PASSWORD}"}}}}'},
    "an option on the line above": {".mcp.json": f'{{"args": ["--token",\n"{PASSWORD}" "x"]}}'},
    "a hook": hook(f"API_TOKEN={PASSWORD} ${{CLAUDE_PLUGIN_ROOT}}/gone.sh {TOKEN}"),
    "a link": body(f"[a](gone.md?token={PASSWORD})"),
    "a fragment": body(f"[a](#token={PASSWORD})\n\n# Title"),
    "a fence that is cut short": body(f"```sh\necho {'a' * 55} {TOKEN}\n\n# Title"),
    "frontmatter": {ENTRY: skill_text("other", extra=f"metadata:\n  api_key: {PASSWORD}\n")},
    "broken frontmatter": described("Sorts.", f"token: {PASSWORD}: x: [\n"),
    "a description": described(f"Sorts with {TOKEN} #and token={PASSWORD} too"),
    "a script": {GO: f'password = "{PASSWORD}" +\n'},
    "a private key": {".mcp.json": f"{{\n{KEY_LINE}\n"},
    "a README": body("[a](gone.md)") | {"README.md": f"`npx skills add https://me:{PASSWORD}@a.example/b/c.git`\n"},
}


@pytest.mark.parametrize("leak", LEAKS)
def test_no_output_of_an_audit_holds_a_secret(repo, leak):
    files = {name: repo.out / name for name in ("json", "report", "sarif", "html", "out")}
    options = [word for name, path in files.items() for word in (f"--{name}", path)]
    done = repo.write(LEAKS[leak]).run("audit", "-v", "--all", *options)
    assert json.loads(files["json"].read_text("utf-8"))["findings"]
    repo.run("baseline", "update")
    texts = [done.stdout, done.stderr, repo.read("baseline/baseline.json"), repo.run("collect").stdout]
    texts += [path.read_text("utf-8") for path in files.values()]
    texts += [repo.run(command, "--json", "-").stdout for command in ("hosts", "cost", "powers")]
    assert [secret for secret in SECRETS if secret.lower() in "".join(texts).lower()] == []


def test_evidence_proves_a_finding_whose_subject_lost_a_secret(tmp_path):
    check_case(tmp_path, body(f"[a](gone.md?token={PASSWORD})"), [f"L-09 {ENTRY}:5"], command="check")


def test_a_description_is_measured_with_its_secret(repo):
    audit = repo.write(described("a" * 990 + " " + TOKEN)).check()
    assert "1031 characters; dropped" in audit["findings"][0]["message"]


def test_an_excerpt_keeps_what_is_no_secret(repo):
    line = "[a](gone.md) API_KEY=${API_KEY} max_tokens: 100"
    assert [finding["excerpt"] for finding in repo.write(body(line)).check()["findings"]] == [line]


def test_a_gate_s_output_loses_the_secrets_of_the_environment(repo):
    repo.write({"auditor.toml": gate("import os; print('got', os.environ['MY_TOKEN'], os.environ['PLACE']); exit(1)")})
    audit = repo.audit("--gates", env={"MY_TOKEN": "swordfish", "PLACE": "harbour"})
    assert audit["gates"][0]["tail"] == "got … harbour"


def test_a_gate_s_own_command_loses_its_secret(repo):
    done = repo.write({"auditor.toml": gate(f"token = '{PASSWORD}'; exit(token)")}).run(
        "audit", "--gates", "--json", "-"
    )
    assert (done.returncode, PASSWORD in done.stdout + done.stderr) == (1, False)


def test_an_error_line_loses_its_secret(repo):
    assert "ghp_…" in repo.write({"auditor.toml": f'select = ["{TOKEN}"]'}).refuses("check")


def test_a_comparison_holds_no_secret(repo):
    repo.commit().commit(described(f"Sorts with {TOKEN}.") | {GUIDE: f"[a](b.md?key={PASSWORD})"}, f"Use {TOKEN}")
    runs = [("diff", "HEAD~1", "HEAD"), ("check", "--since", "HEAD~1"), ("history",)]
    texts = [done.stdout + done.stderr for done in (repo.run(*each, "--json", "-") for each in runs)]
    assert [("schema_version" in text, any(map(text.__contains__, SECRETS))) for text in texts] == [(True, False)] * 3


SEARCH = """id = "X-01"
title = "A key"
each = "lines"
when = "matches(text, 'ghp_[A-Za-z0-9]{36}')"
observed = "{text}"
expected = "none"
level = "error"
evidence = "grep -qF -- {text} ./{path}"
"""


def test_a_rule_that_looks_for_a_secret_finds_it_and_shows_none(repo):
    repo.write(body(f"Use {TOKEN}.") | {"auditor.toml": 'rule_dirs = ["house"]', "house/X-01.toml": SEARCH})
    [finding] = repo.check("--select", "X-01")["findings"]
    assert (finding["observed"], finding["subject"]) == ("Use ghp_….", "Use ghp_….")
    assert repo.shell(finding["evidence_cmd"]) == 0
