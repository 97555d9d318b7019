"""A token in a file that users get."""

import json
import string

import pytest
from made_up import PRIVATE_KEY, TOKEN, noise
from repositories import ENTRY, GO, body, check_case, places

from auditor.parse.tokens import tokens_in

KIT = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'}
SERVERS = json.dumps({"mcpServers": {"db": {"command": "db", "env": {"PAT": TOKEN}}}})


def test_the_evidence_stands_until_the_token_goes(tmp_path):
    check_case(tmp_path, body(f"Use {TOKEN}."), [f"I-11 {ENTRY}:5"], says="a GitHub token (ghp_…)", command="check")


@pytest.mark.parametrize(
    "files",
    [
        {GO: f"print('{TOKEN}')\r\n".encode("utf-16")},
        {"skills/alpha/.env": f"A={TOKEN}\n"},
        {"skills/alpha/key.pem": PRIVATE_KEY},
        {"skills/alpha/account.json": json.dumps({"private_key": PRIVATE_KEY})},
        {"kit/.mcp.json": SERVERS},
        {".mcp.json": SERVERS},
        {".claude/commands/deep/go.md": TOKEN},
        {"AGENTS.md": TOKEN},
    ],
)
def test_it_is_a_warning_wherever_it_ships(repo, files):
    audit = repo.write(KIT | files).check("--select", "I-11")
    assert [(each["level"], each["path"]) for each in audit["findings"]] == [("warning", *files)]


def test_a_file_that_stays_on_the_machine_gives_nothing(repo):
    repo.commit({".gitignore": ".env\n"}).write({"skills/alpha/.env": TOKEN, ".claude/settings.local.json": SERVERS})
    assert places(repo.check("--select", "I-11")) == []


@pytest.mark.parametrize(
    "rest",
    [
        "x" * 36,
        "0" * 35 + "a",
        "1234567890abcdefghijklmnopqrstuvwxyz",
        "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8",
        "YourPersonalAccessTokenGoesRightHere",
        "replacethiswithyourowntoken2024please",
        "aZ3kQ9" * 6,
        noise(24) + "...",
    ],
)
def test_a_placeholder_is_told_by_its_structure(rest):
    assert [token for token in tokens_in(f"ghp_{rest}".encode()) if not token.placeholder] == []


@pytest.mark.parametrize(
    ("start", "length", "alphabet"),
    [
        ("ghp_", 36, string.ascii_letters + string.digits),
        ("sk-ant-api03-", 95, string.ascii_letters + string.digits + "-_"),
        ("sk-", 32, string.digits + "abcdef"),
        ("AKIA", 16, string.ascii_uppercase + "234567"),
    ],
)
def test_a_random_token_is_seldom_taken_for_a_placeholder(start, length, alphabet):
    text = "\n".join(start + noise(length, alphabet, seed) for seed in range(200))
    assert sum(not token.placeholder for token in tokens_in(text.encode())) >= 190
