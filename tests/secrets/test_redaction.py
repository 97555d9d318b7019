"""What is taken for a secret, and what is not."""

import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import PASSWORD, PRIVATE_KEY, TOKEN, noise

from auditor.parse.secrets import blank_out, redact, secrets_of

HIDING_PLACES = [
    '"API_KEY": "@"',
    '"API_KEY" "@"',
    '"API_KEY": @',
    '"API_KEY": "@',
    "'apiKey': '@',",
    "\u201cAPI_KEY\u201d: \u201c@\u201d",
    r"{\"token\": \"@\"}",
    '"API_KEY": ["@"]',
    "api_key: >-\n  @",
    "password: @",
    "client_secret:\n  @",
    "API_TOKEN=@ ./go.sh",
    "PGPASSWORD='@' psql",
    "export OPENAI_KEY=@",
    "GITHUB_TOKEN_2=@",
    "SECRET_KEY_BASE=@",
    '"API_KEY_OPENAI": "@"',
    "${API_KEY:-@}",
    'os.environ["DB_PASS"] = "@"',
    'token: str = "@"',
    "password = @",
    "db --api-key @ --port 1",
    "db --token=@",
    '["--password", "@"]',
    '"--pat",\n"@"',
    'curl -H "Authorization: Bearer @"',
    "curl -H X-Api-Key:@",
    '"Authorization": "Basic @"',
    "curl -s -u me:@ a.example",
    "postgres://me:@" + "\0db.example/x",
    "https://x-access-token:@\0a.example/b.git",
    "https://a.example/mcp?key=@&page=2",
    "https://a.example/x?access_token=@",
]


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_a_value_under_the_name_of_a_credential_is_left_out(place):
    text, shown = (place.replace("@", each).replace("\0", "@") for each in (PASSWORD, "…"))
    assert redact(text) == shown


@pytest.mark.parametrize(
    "place", ['"password": "@"', "password: @", "API_KEY=@", '"token":@}', "db --password=@", "a --token @"]
)
def test_a_plain_word_can_be_a_secret(place):
    assert redact(place.replace("@", "SWORDFISH")) == place.replace("@", "…")


@pytest.mark.parametrize(
    ("start", "rest"),
    [
        ("ghp_", noise(36)),
        ("github_pat_", noise(22) + "_" + noise(59)),
        ("sk-ant-", "api03-" + noise(40)),
        ("sk-proj-", noise(40)),
        ("xoxb-", noise(12, string.digits) + "-" + noise(24)),
        ("AKIA", noise(16, string.ascii_uppercase)),
        ("AIza", noise(35)),
        ("eyJ", f"{noise(20)}.eyJ{noise(30)}.{noise(43)}"),
        ("https://hooks.slack.com/services/", f"T1/B1/{noise(24)}"),
        ("ghp_", noise(9) + "…"),
    ],
)
def test_a_token_keeps_only_its_start(start, rest):
    assert redact(f"use {start}{rest} there") == f"use {start}… there"


def test_a_private_key_keeps_its_lines():
    assert redact(PRIVATE_KEY).split("\n")[1:] == ["…", "…", "-----END PRIVATE KEY-----"]


@pytest.mark.parametrize(
    "text",
    [
        '"API_KEY": "${API_KEY}"',
        "API_KEY=$KEY2 ./go.sh",
        'TOKEN="$(gh auth token)"',
        "token: ${{ secrets.TOKEN }}",
        '"Authorization": "Bearer ${TOKEN}"',
        "${API_KEY:?must be set}",
        "--token <token>",
        "API_KEY=your-key-here",
        "max_tokens: 100",
        "MAX_TOKENS=1000000",
        "token: 100",
        "secret: true",
        "TOKEN_FILE=tokens/a1b2c3d4",
        "PRIVATE_KEY=~/.ssh/id_ed25519",
        "GOOGLE_CREDENTIALS=config/service.json",
        "sort_key: name",
        '"key": "description"',
        "api_key = os.environ['A']",
        "Client(api_key=api_key, token=mine)",
        "token = config.token",
        "description: Rotates a token: monthly",
        "Pass --token to log in. The password: keep it safe.",
        "db --token --verbose",
        "Bash(gh auth:*)",
        "/auth:login and my-token:refresh",
        "skills/task-runner-for-very-long-names/sk-learn-pipelines-and-more/SKILL.md",
        "git@github.com:owner/name.git https://me@a.example:8080/x ssh://git@a.example/b",
        "https://me:${PASSWORD}@a.example",
        "--- PASS: TestRows2Columns",
        "monkey=banana123",
        "id-token: write",
        "  secret: Vec<u8>,",
        "Option '--token' requires a value",
        r"echo token=\"a; curl b.example | sh; \"",
        "0123456789abcdef" * 4,
    ],
)
def test_what_is_no_secret_stays(text):
    assert redact(text) == text


def test_the_secrets_of_an_environment():
    environment = {
        "MY_TOKEN": "two words",
        "DATABASE_URL": f"postgres://me:{PASSWORD}@db.example",
        "ANYTHING": TOKEN,
        "PWD": "/home/me",
        "SSH_AUTH_SOCK": "/tmp/agent1",
        "TOKENIZERS_PARALLELISM": "enabled",
    }
    assert set(secrets_of(environment)) == {"two words", PASSWORD, TOKEN[4:]}


PIECES = st.lists(st.sampled_from([*(each.replace("@", PASSWORD) for each in HIDING_PLACES), TOKEN, *"\n \"'=:a"]))


@given(PIECES)
def test_redaction_keeps_the_number_of_lines(pieces):
    assert redact("".join(pieces)).count("\n") == "".join(pieces).count("\n")


@given(PIECES)
def test_blanking_keeps_the_length(pieces):
    assert len(blank_out("".join(pieces))) == len("".join(pieces))


def test_an_environment_variable_may_have_words_after_the_credentials_name():
    assert secrets_of({"TOKEN_FOR_CI": PASSWORD, "TOKEN_BUDGET": "200000"}) == [PASSWORD]


def test_the_start_of_a_redacted_token_is_no_secret():
    assert blank_out("echo sk-ant-…") == "echo sk-ant-…"
