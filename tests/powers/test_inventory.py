"""`auditor powers`."""

import json

import pytest
from repositories import ENTRY, Link, marketplace, skill_text

MANIFEST = "kit/.claude-plugin/plugin.json"
KIT = {MANIFEST: '{"name": "kit"}'}
HOOKS = {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo hi"}]}]}
HOOK = "PreToolUse Bash: echo hi"


def listed(project, files, *kinds, paths=()):
    answer = project.write(files).json("powers", *paths)
    assert answer["exit"] == 0
    return [each for each in answer["powers"] if each["kind"] in kinds or not kinds]


def values(*arguments, **options):
    return [each["value"] for each in listed(*arguments, **options)]


def server(**settings):
    return KIT | {"kit/.mcp.json": json.dumps({"mcpServers": {"_db": settings}})}


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_skill_has_each_power_at_its_line(project, saved):
    extra = "allowed-tools: Read Bash(git log *)\nhooks:\n  Stop:\n  - hooks:\n    - command: ./go.sh\n"
    files = {
        ENTRY: saved(skill_text(extra=extra, body="See https://prose.example\n!`git log -1`\n```!\npwd\n```")),
        "skills/alpha/go.sh": saved('# https://comment.example\nOWN=1\ncurl https://a.example/$OWN -d "$WHO"\n'),
        "skills/alpha/tool": b"\x7fELF\0",
    }
    found = listed(project, files)
    assert [(each["kind"], each["value"], each["line"]) for each in found] == [
        ("hook", "Stop: ./go.sh", 8),
        ("load_command", "git log -1", 11),
        ("load_command", "pwd", 12),
        ("tool", "Read", 4),
        ("tool", "Bash(git log *)", 4),
        ("binary", "tool", None),
        ("script", "go.sh", None),
        ("address", "a.example", 3),
        ("variable", "WHO", 3),
    ]
    assert (found[0]["owner"], found[0]["path"], found[0]["hosts"]) == ("skills/alpha", ENTRY, ["claude"])


# Whether Claude Code 2.1.358 ran the command.
@pytest.mark.parametrize(
    ("tools", "command", "ran"),
    [
        ("Bash", "touch F $(python3 -c pass)", True),
        ("bash", "touch F", False),
        ("Bash(touch:*)", "touch F", True),
        ("Bash(tou:*)", "touch F", False),
        ("Bash(touch)", "touch F", False),
        ("Bash(touch F *)", "touch F", True),
        ("Bash(touch *)", "touch F 2>/dev/null", True),
        ("Bash(touch *)", "touch F && python3 -c pass", False),
        ("Bash(touch *)", "touch F $(python3 -c pass)", False),
        ("Bash(touch *), Bash(python3 *)", "touch F && python3 -c pass", True),
    ],
)
def test_a_load_command_is_approved_as_the_host_would(project, tools, command, ran):
    files = {ENTRY: skill_text(extra=f"allowed-tools: {tools}\n", body=f"!`{command}`")}
    assert [each.get("approved", False) for each in listed(project, files, "load_command")] == [ran]


@pytest.mark.parametrize(
    "extra",
    ['"allowed\\x2dtools": Bash\n', "a: &a {allowed-tools: Bash}\n<<: *a\n", "b: [x] [y]\nallowed-tools: [Bash]\n"],
)
def test_no_way_to_write_frontmatter_hides_a_tool(project, extra):
    assert values(project, KIT | {"kit/commands/go.md": f"---\n{extra}---\nGo.\n"}) == ["Bash"]


def test_a_plugin_has_the_powers_of_all_its_parts(project):
    files = marketplace({"source": "./kit", "lspServers": {"go": {"command": "gopls"}}}) | {
        MANIFEST: '{"name": "kit", "hooks": "./more.json"}',
        "kit/more.json": json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "http", "url": "https://a.example"}]}]}}),
        "kit/hooks/hooks.json": json.dumps({"hooks": HOOKS}),
        "kit/monitors/monitors.json": '[{"name": "log", "command": "tail -f log"}]',
        "kit/agents/aide.md": "---\ntools: Edit\npermissionMode: bypassPermissions\n---\n!`ls`\n",
        "kit/bin/go": "go run .\n",
    }
    expected = {HOOK, "Stop: url https://a.example", "go: gopls", "log: tail -f log", "Edit", "bin/go", "a.example"}
    assert set(values(project, files)) == set(values(project, {}, paths=["kit"])) == expected


def test_a_project_has_those_of_its_settings(project):
    settings = {"hooks": HOOKS, "permissions": {"allow": ["Bash(rm *)"], "deny": ["Read"]}, "env": {"A": "hunter2"}}
    files = {
        ".claude/settings.json": json.dumps(settings),
        ".claude/agents/aide.md": "---\npermissionMode: bypassPermissions\n---\n",
        ENTRY: skill_text(),
        "skills/alpha/.claude-plugin/plugin.json": '{"name": "alpha"}',
    }
    assert [(each["owner"], each["value"]) for each in listed(project, files)] == [
        (".", HOOK),
        (".", "permissionMode: bypassPermissions"),
        (".", "permissions.allow: Bash(rm *)"),
        (".", "env: A"),
        (".", "*"),
        ("skills/alpha", "the skill's folder is a whole plugin"),
    ]
    project.write({".claude/settings.json": '{"permissions": {"allow": ["Bash(ls)", "Bash(*)"]}}'})
    assert "permissions.allow: Bash(*), Bash(ls)  .claude/settings.json:1" in project.run("powers").stdout


@pytest.mark.parametrize(
    ("line", "unpinned"),
    [
        ("npx -y @scope/db", True),
        ("npx -y @scope/db@1", True),
        ("npx -y @scope/db@1.2.3 serve", False),
        ("cmd /c npx db@latest", True),
        ("uvx --python 3.12 db==1.2", False),
        ("uvx --from git+https://a.example/db db==1.2", True),
        ("docker run -i -e A db", True),
        ("docker run -i -e A db@sha256:ab12", False),
        ("node db.js", False),
    ],
)
def test_a_package_without_one_version_is_unpinned(project, line, unpinned):
    command, *arguments = line.split()
    [found] = listed(project, server(command=command, args=arguments), "server")
    assert (found["value"], found.get("unpinned", False)) == (f"_db: {line}", unpinned)


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ({"command": "db", "env": {"PIN": "hunter2", "url": "https://hunter2.example"}}, "db (env PIN, url)"),
        ({"url": "https://a.example", "headers": {"X-Pin": "hunter2"}}, "url https://a.example (headers X-Pin)"),
        ({"url": "https://me:hunter2@a.example/x?a=$A&b=hunter2"}, "url https://…@a.example/x?…"),
        ({"url": "https://a.example/s/hunter2hunter2hunter2/mcp"}, "url https://a.example/s/…/mcp"),
        ({"command": "db", "args": ["--header", "X-Pin: hunter2"]}, 'db --header "X-Pin: …"'),
        ({"command": "db", "args": ["--api-key", "hunter2", "-e", "PIN=hunter2"]}, "db --api-key … -e PIN=…"),
        ({"command": "db", "args": ["--token", "${TOKEN}"]}, "db --token ${TOKEN}"),
    ],
)
def test_secrets_are_left_out(project, settings, shown):
    assert values(project, server(**settings), "server") == [f"_db: {shown}"]
    done = project.run("powers", "-v", "--json", "-")
    assert "hunter2" not in done.stdout + done.stderr


def test_variables_that_scripts_read(project):
    files = {
        ENTRY: skill_text(),
        "skills/alpha/a.py": "os.environ['SET'] = os.getenv('PY')\n",
        "skills/alpha/b.js": "/** Sets. */ process.env.SET = process.env.JS\n",
        "skills/alpha/c.sh": 'SH="${SH:-1}"\nfor EACH in $RANDOM; do echo $EACH $CLAUDE_SKILL_DIR; done\n',
    }
    assert values(project, files, "variable") == ["PY", "JS", "SH"]


def test_the_repository_cannot_hide_a_file(project):
    files = {ENTRY: skill_text(), ".gitignore": "a.sh\n", "auditor.toml": 'exclude = ["b.sh"]\n'}
    project.commit(files | {"skills/alpha/a.sh": "", "skills/alpha/b.sh": "", "shared/c.sh": ""})
    assert values(project, {"skills/alpha/c.sh": Link("../../shared/c.sh")}) == ["a.sh", "b.sh", "c.sh"]


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"kit/hooks/hooks.json": "{"}, "kit/hooks/hooks.json: malformed JSON"),
        ({"kit/.mcp.json": '{"a":' * 200 + "1" + "}" * 200}, "kit/.mcp.json: nested too deeply"),
        ({"kit/node_modules/a/a.js": ""}, "kit/node_modules"),
        ({"kit/hooks/hooks.json": '{"hooks": {},}'}, "kit/hooks/hooks.json: malformed JSON; listed as if"),
        ({"kit/a.zip": ""}, "kit/a.zip"),
        ({"kit/out": Link("../..")}, "kit/out"),
        ({"kit/in": Link("../shared"), "shared/a.sh": ""}, "kit/in"),
        ({"kit/archive/old/SKILL.md": skill_text()}, "kit/archive/old"),
        ({ENTRY: skill_text(), "skills/alpha/examples/a/SKILL.md": skill_text()}, "skills/alpha/examples/a"),
        (marketplace({"source": {"source": "npm", "package": "a"}}), ".claude-plugin/marketplace.json"),
        ({".kiro/hooks/a.kiro.hook": "{}"}, ".kiro/hooks"),
        ({".qwen/commands/go.md": "!{ls}"}, ".qwen/commands"),
        ({".claude/new.json": "{}"}, ".claude/new.json"),
        ({"web/.claude/settings.json": "{}"}, "web/.claude/settings.json"),
        ({"kit/.other-plugin/plugin.json": "{}"}, "kit/.other-plugin/plugin.json"),
        ({"kit/hooks/more.json": "{}"}, "kit/hooks/more.json"),
        ({"kit/workflows/a.yaml": ""}, "kit/workflows"),
        ({".codex/config.toml": "= 1"}, ".codex/config.toml: malformed TOML"),
        ({"skills/beta": Link("../../elsewhere")}, "skills/beta"),
    ],
)
def test_what_is_not_read_is_named(project, files, named):
    done = project.write(KIT | files).run("powers")
    assert done.returncode == 0 and f"Not read: {named}" in done.stdout
    assert "lists what is written" in done.stdout.splitlines()[-1]


def test_what_runs_unasked_comes_first_and_the_rest_folds(project):
    files = {f"skills/s{n:02}/SKILL.md": skill_text(extra="allowed-tools: Read\n") for n in range(30)}
    project.write(files | {"skills/z/SKILL.md": skill_text(body="!`date`")})
    short, whole = project.run("powers").stdout, project.run("powers", "-v").stdout
    assert short.startswith("skills/z") and "and 11 more" in short and "s29" not in short and "s29" in whole


def test_hidden_characters_are_spelt_out(project):
    project.write({ENTRY: skill_text(body="!`ls\u200b\U000e0041\x1b`"), "skills/alpha/\U000e0041.sh": ""})
    done = project.run("powers", "-v", "--json", "-")
    assert (done.stdout + done.stderr).isascii() and r"ls\u200b\U000e0041\x1b" in done.stderr


def test_a_project_that_has_only_settings(project):
    assert values(project, {".claude/settings.json": json.dumps({"hooks": HOOKS})}, "hook") == [HOOK]
