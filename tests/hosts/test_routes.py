"""The install commands of a README: what `auditor hosts` says of each, and what `auditor check` reports."""

import json
import random

import pytest
from repositories import ENTRY, MARKET, Link, body, described, skill_text

MANIFEST = ".claude-plugin/plugin.json"
PLUGIN = {MANIFEST: '{"name": "rows", "repository": "https://github.com/example/rows"}'}
PACKAGE = {"package.json": '{"repository": {"url": "git+https://github.com/example/rows.git"}}'}
PORTABLE = {"plugin.json": '{"$schema": "https://agent-plugins.org/schemas/1", "name": "rows"}'}
ADD = "/plugin marketplace add example/rows"
DEAD = body("Read [this](references/gone.md).")
BOTH = ["alpha", "beta"]


def shop(*entries, **rest):
    plugins = list(entries) or [{"name": "rows", "source": "./"}]
    return {MARKET: json.dumps({"name": "shop", "owner": {"name": "us"}, "plugins": plugins} | rest)}


def typed(*lines):
    """A README whose first command is on line 4."""
    return {"README.md": "# Rows\n\n```sh\n" + "\n".join(lines) + "\n```\n"}


def commands(repo, *arguments):
    return [route for route in repo.json("hosts", *arguments)["routes"] if route["kind"] == "command"]


def shown(repo, *arguments):
    findings = repo.check(*arguments)["findings"]
    return [f"{f['criterion']} {f['level']} {f['path']}" for f in findings if f["level"] != "note"]


SHOP = PLUGIN | shop()
GAMMA = {"skills/group/gamma/SKILL.md": skill_text("gamma")}
WORKING = {
    "a plugin": (SHOP, [ADD, "/plugin install rows@shop"], BOTH),
    "a plugin by its bare name": (SHOP, ["claude plugin install rows --scope project"], BOTH),
    "a plugin called git": (PLUGIN | shop({"name": "git", "source": "./"}), ["/plugin install git@shop"], BOTH),
    "an entry that picks": (
        PACKAGE | shop({"name": "one", "source": "./", "skills": ["./skills/beta"]}),
        ["/plugin install one@shop"],
        ["beta"],
    ),
    "a plugin with those that it depends on": (
        PACKAGE
        | shop(
            {"name": "all", "source": "./all", "dependencies": ["one"]},
            {"name": "one", "source": "./", "skills": ["./skills/alpha"], "dependencies": ["two"]},
            {"name": "two", "source": "./", "skills": ["./skills/beta"]},
        )
        | {"all/README.md": "Both.\n"},
        ["/plugin install all@shop"],
        BOTH,
    ),
    "an entry with this repository's address": (
        PLUGIN | shop({"name": "rows", "source": {"source": "github", "repo": "example/rows"}}),
        ["/plugin install rows@shop"],
        BOTH,
    ),
    "Claude Code's marketplace in Codex": (SHOP, ["codex plugin add rows --marketplace shop"], BOTH),
    "an address in Copilot": (PLUGIN, ["copilot plugin install example/rows"], BOTH),
    "a folder in Claude Code": (PLUGIN, ["claude --debug --plugin-dir ~/code/rows"], BOTH),
    "an extension": (
        PACKAGE | {"gemini-extension.json": '{"name": "rows", "version": "1"}'},
        ["gemini extensions install https://github.com/example/rows"],
        BOTH,
    ),
    "skills in Gemini CLI": (PACKAGE, ["gemini skills install https://github.com/example/rows --path skills"], BOTH),
    "the installer flattens groups": (PACKAGE | GAMMA, ["$ npx -y skills@latest add example/rows"], [*BOTH, "gamma"]),
    "a continued line": (PACKAGE, ["npx skills add example/rows \\", "  --skill BETA gone -y"], ["beta"]),
    "a skill after an at sign": (PACKAGE, ["npx skills add example/rows@beta"], ["beta"]),
    "a tree's address": (PACKAGE, ["npx skills add https://github.com/Example/Rows/tree/main/skills/beta"], ["beta"]),
    "a page's address": (PACKAGE, ["npx skills add https://github.com/example/rows/blob/main/gone.md"], BOTH),
    "an internal skill, by its name": (
        PACKAGE | described("Orders rows.", "metadata:\n  internal: true\n"),
        ["npx skills add example/rows --skill alpha"],
        ["alpha"],
    ),
    "a skill that the installer refuses": (PACKAGE | described("Ways: up"), ["npx skills add example/rows"], ["beta"]),
    "a skill at the root hides the rest": (
        PACKAGE | {"SKILL.md": skill_text("whole")},
        ["npx skills add example/rows"],
        ["whole"],
    ),
    "a copy from a clone": (
        {},
        ["git clone https://github.com/example/rows", "cp -r rows/skills/* ~/.codex/skills/"],
        BOTH,
    ),
    "a link for the whole folder": ({}, ['ln -s "$(pwd)/skills" .claude/skills'], BOTH),
    "one page": ({}, ["cp skills/beta/SKILL.md $HOME/.claude/skills/beta/"], ["beta"]),
    "a group in a host that looks deep": ({}, ["ln -s $PWD/skills ~/.agents/skills/rows"], BOTH),
    "a plugin among the user's skills": (PLUGIN, ["git clone git@github.com:example/rows ~/.claude/skills/rows"], BOTH),
}


@pytest.mark.parametrize("name", WORKING)
def test_a_command_that_works_gives_its_skills(repo, name):
    files, lines, skills = WORKING[name]
    route = commands(repo.write(files | typed(*lines)))[-1]
    assert (route["state"], route["reason"], route["skills"]) == ("works", "", skills)
    assert shown(repo, "--select", "H-07") == []


FAILING = {
    "the repository's name": (SHOP, "/plugin install rows@rows", "/plugin install rows@shop"),
    "other letter case": (SHOP, "claude plugin install Rows@shop", "claude plugin install rows@shop"),
    "an address": (SHOP, "/plugin install example/rows", "/plugin install rows@shop"),
    "a path, and no marketplace": (PLUGIN, "claude plugin install ./rows", "claude --plugin-dir ."),
    "plugin add": (SHOP, "claude plugin add rows@shop", "claude plugin install rows@shop"),
    "plugin install in Codex": (SHOP, "codex plugin install rows@shop", "codex plugin add rows@shop"),
    "a bare name in Copilot": (SHOP, "copilot plugin install rows", "copilot plugin install rows@shop"),
    "a prefix": (SHOP, "/plugin marketplace add github:example/rows", ADD),
    "a path that moved": (PACKAGE, "npx skills add example/rows/beta", "npx skills add example/rows/skills/beta"),
    "a misspelt skill": (PACKAGE, "npx skills add example/rows -s alpah", "npx skills add example/rows -s alpha"),
    "a host's id": (PACKAGE, "npx skills add example/rows -a claude", "npx skills add example/rows -a claude-code"),
    "a skill out of sight": (
        PACKAGE | {"extra/deep/gamma/SKILL.md": skill_text("gamma")},
        "npx skills add example/rows --skill gamma",
        "npx skills add example/rows --skill gamma --full-depth",
    ),
    "Gemini CLI at the root": (
        PACKAGE,
        "gemini skills install https://github.com/example/rows",
        "gemini skills install https://github.com/example/rows --path skills",
    ),
    "too deep": ({}, "ln -s $PWD/skills ~/.claude/skills/rows", "cp -r skills/* ~/.claude/skills/"),
    "a folder that is not searched": (SHOP, "cp -r ~/rows ~/.claude/plugins/", "claude plugin install rows@shop"),
    "a folder of the same name that exists": (
        PACKAGE | {".claude/skills/gamma/SKILL.md": skill_text("gamma")},
        "ln -s ~/rows/.claude ~/.claude",
        "cp -r .claude/skills/* ~/.claude/skills/",
    ),
    "a clone that is too deep": (
        PACKAGE,
        "git clone https://github.com/example/rows.git ~/.claude/skills/rows",
        "git clone https://github.com/example/rows.git && cp -r rows/skills/* ~/.claude/skills/",
    ),
    "commas": (PACKAGE, "npx skills add example/rows -s alpha,beta", "npx skills add example/rows -s alpha beta"),
    "a copy without -r": ({}, "cp skills/alpha ~/.claude/skills/", "cp -r skills/alpha ~/.claude/skills/"),
    "a continued line": (PACKAGE, "npx skills add example/rows\\\n  -s alpah", "npx skills add example/rows -s alpha"),
    "a folder that exists": (PACKAGE, "ln -s ~/rows ~/.claude", "cp -r skills/* ~/.claude/skills/"),
}


@pytest.mark.parametrize("name", FAILING)
def test_a_faulty_command_is_an_error_whose_remedy_works(repo, name):
    files, line, instead = FAILING[name]
    [finding] = repo.write(files | typed(line)).check("--select", "H-07")["findings"]
    assert (finding["level"], finding["line"], finding["remedy"]) == ("error", 4, f"Write `{instead}`.")
    assert repo.shell(finding["evidence_cmd"]) == 0
    [route] = commands(repo.write(typed(instead)))
    assert (route["state"], route["reason"]) == ("works", "")
    assert repo.shell(finding["evidence_cmd"]) != 0


NEVER_BLAMED = {
    "a placeholder": typed("/plugin install <plugin name>@shop"),
    "a made-up name": typed("npx skills add example/rows --skill my-skill"),
    "the makers' marketplace": typed("/plugin install rows@claude-plugins-official"),
    "a sister repository": typed("/plugin marketplace add example/all", "/plugin install rows@everything"),
    "another branch": typed("npx skills add https://github.com/example/rows/tree/next/skills/gamma"),
    "another repository": typed("npx skills add other/rows --skill gamma", "/plugin install maps@atlas"),
    "a plugin that it builds on": typed("/plugin install playwright"),
    "another agent's section": {"README.md": "# Rows\n\n## Kimi\n\n`/plugins install example/rows`\n"},
    "Copilot's section": {"README.md": "# Rows\n\n## Copilot CLI\n\n`/plugin install example/rows`\n"},
    "a first step": typed("git clone https://github.com/example/rows ~/.claude/plugins/r", "sh ~/.claude/plugins/r/x"),
    "a folder that is moved away first": typed("mv ~/.claude ~/old", "ln -s ~/rows ~/.claude"),
    "a paragraph": {"README.md": "Some think that `/plugin install example/rows` will do. " + "It will not. " * 15},
    "a sample of Markdown": {"README.md": "```markdown\n/plugin install rows@rows\n```\n"},
    "a comment": {"README.md": "<!--\n/plugin install rows@rows\n-->\n"},
    "a plugin of a sample": {"README.md": '```json\n{"name": "next"}\n```\n\n`/plugin install next@shop`\n'},
    "an agent that may be newer": typed("npx skills add example/rows -a quill"),
}


@pytest.mark.parametrize("name", NEVER_BLAMED)
def test_a_doubtful_command_is_not_blamed(repo, name):
    assert shown(repo.write(SHOP | NEVER_BLAMED[name]), "--select", "H-07") == []
    assert "fails" not in [route["state"] for route in commands(repo)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", "| Host | Command |\n|---|---|\n| Claude | `/plugin install rows@rows` |\n"),
        ("README.md", "| Host | Command |\n|---|---|\n| Claude | /plugin install rows@rows |\n"),
        ("README.md", "\ufeff> ```\r\n>\r\n> /plugin install rows@rows  # once\r\n> ```\r\n"),
        ("readme.zh-CN.md", "<pre>\n\n/plugin install rows@rows\n</pre>\n"),
        ("docs/installation.md", "1. Type\n   ```\n   /plugin install rows@rows\n   ```\n"),
    ],
)
def test_a_command_is_found_however_it_is_set(repo, path, text):
    [route] = commands(repo.write(SHOP | {path: text.encode()}))
    assert (route["path"], route["line"], route["state"]) == (path, 3, "fails")


@pytest.mark.parametrize(
    "lines",
    [
        ["npx skills add <owner>/rows"],
        ["git clone https://github.com/other/maps", "cp -r maps/skills/atlas ~/.claude/skills/"],
    ],
)
def test_a_source_that_cannot_be_told_is_unknown(repo, lines):
    files = {MANIFEST: '{"name": "rows"}'} | shop(name="rows")
    assert [route["state"] for route in commands(repo.write(files | typed(*lines)))] == ["unknown"]


def test_plugins_that_depend_on_each_other_cannot_be_installed(repo):
    entries = [{"name": a, "source": "./", "dependencies": [b]} for a, b in ("ab", "bc", "cb")]
    [route] = commands(repo.write(PACKAGE | shop(*entries) | typed("/plugin install a@shop")))
    assert (route["state"], route["reason"]) == ("fails", "the dependencies form a cycle: b needs c needs b")


@pytest.mark.parametrize("line", ["/plugin install rows@example/all", "codex plugin add rows@shop"])
def test_a_sister_repository_does_not_excuse_what_it_cannot_supply(repo, line):
    codex = {".agents/plugins/marketplace.json": '{"name": "shop", "plugins": []}'}
    repo.write(SHOP | codex | typed("/plugin marketplace add example/all", "/plugin install maps@all", line))
    assert commands(repo)[-1]["state"] == "fails"


def test_a_skills_own_readme_is_read(repo):
    repo.write(PACKAGE | {"skills/alpha/README.md": "`npx skills add Example/rows -s gamma`\n"})
    assert shown(repo) == ["H-07 error skills/alpha/README.md"]


@pytest.mark.parametrize(
    "text",
    [
        "From other/maps: `cp -r skills/maps ~/.claude/skills/`\n",
        "Part of example/rows. It ends with `cp -r /tmp/out/* ~/.claude/skills/`\n",
    ],
)
def test_a_skills_readme_gives_no_route_to_what_is_not_here(repo, text):
    assert commands(repo.write(PACKAGE | {"skills/alpha/README.md": text})) == []


def test_a_page_about_installing_is_no_script(repo):
    repo.write({"notes/setup.md": "Use ~/.codex/skills.\n", "README.md": "See `notes/setup.md`.\n"})
    assert commands(repo) == []


def test_origin_says_which_repository_this_is(repo):
    repo.commit(typed("npx skills add example/rows --skill gamma"))
    assert [route["state"] for route in commands(repo)] == ["unknown"]
    repo.git("remote", "add", "origin", "git@github.com:example/rows.git")
    assert [route["state"] for route in commands(repo)] == ["fails"]


def test_the_names_in_a_command_show_a_former_address(repo):
    routes = commands(repo.write(SHOP | typed("/plugin marketplace add example/old", "/plugin install rows@shop")))
    assert [route["state"] for route in routes] == ["works", "works"]


def test_a_listed_plugins_name_shows_the_repository_where_no_address_is_stated(repo):
    repo.write({MANIFEST: '{"name": "rows"}'} | shop() | typed(ADD, "/plugin install rows@rows"))
    assert [route["state"] for route in commands(repo)] == ["works", "fails"]


def test_a_repeated_mistake_is_one_finding(repo):
    repo.write(SHOP | typed("/plugin install rows@rows", "claude plugin install rows@rows --scope user"))
    assert shown(repo) == ["H-07 error README.md"]


def test_a_command_that_follows_a_failed_one_is_no_second_finding(repo):
    repo.write(PLUGIN | typed(ADD, "/plugin install rows@shop"))
    assert [route["state"] for route in commands(repo)] == ["fails", "fails"]
    assert [finding["line"] for finding in repo.check()["findings"]] == [4]


REFUSED = {MANIFEST: '{"name": "rows", "agents": "./agents/"}'} | PACKAGE | shop() | DEAD


@pytest.mark.parametrize("narrowing", [[], ["skills/alpha"], ["--skills", "alpha"]])
def test_a_refused_manifest_is_the_one_error(repo, narrowing):
    repo.write(REFUSED | typed(ADD, "/plugin install rows@shop"))
    assert shown(repo, *narrowing) == [f"P-01 error {MANIFEST}"]


def test_what_lies_behind_a_failed_route_is_named(repo):
    assert f"2 skills that nobody can install until {MANIFEST} is mended" in repo.write(REFUSED).run("check").stdout


@pytest.mark.parametrize("narrowing", [[], ["skills/alpha"], ["--skills", "alpha"]])
@pytest.mark.parametrize("line", ["npx skills add example/rows", "cp -r skills/beta ~/.claude/skills/"])
def test_a_second_route_delivers_what_the_first_does_not(repo, line, narrowing):
    assert f"L-09 error {ENTRY}" in shown(repo.write(REFUSED | typed(line)), *narrowing)


def test_a_script_shows_its_hosts(repo):
    repo.write({"install.sh": 'cp -r skills/* "$HOME/.codex/skills"\n'} | typed("bash install.sh"))
    assert [(route["state"], route["hosts"]) for route in commands(repo)] == [("unknown", ["codex"])]


@pytest.mark.parametrize(("agent", "expected"), [("claude-code", []), ("github-copilot", [f"C-05 error {ENTRY}"])])
def test_the_installer_serves_the_agents_that_it_is_given(repo, agent, expected):
    assert shown(repo.write(described("a" * 1100) | typed(f"npx skills add example/rows -a {agent}"))) == expected


def test_a_command_for_a_host_that_is_not_served_is_a_note(repo):
    assert shown(repo.write(SHOP | typed("codex plugin install rows@shop")), "--hosts", "claude") == []


def test_a_flat_page_that_a_command_copies_among_skills_is_reported(repo):
    repo.write({"skills/tally.md": skill_text("tally")} | typed("cp -r skills/* ~/.claude/skills/"))
    assert [each.split()[-1] for each in shown(repo)] == ["skills/tally.md"]


def states(repo, folder):
    [skill] = [skill for skill in repo.json("hosts")["skills"] if skill["folder"] == folder]
    return {id: each["state"] for id, each in skill["hosts"].items()}


def test_a_skill_that_no_route_gives_never_loads(repo):
    repo.write(PLUGIN | {"drafts/gamma/SKILL.md": skill_text("gamma")})
    assert set(states(repo, "drafts/gamma").values()) == {"absent"}


def test_a_plugin_gives_the_skills_that_are_linked_into_it(repo):
    repo.write(shop({"name": "kit", "source": "./kit"}) | {"kit/skills/alpha": Link("../../skills/alpha")})
    assert [route["skills"] for route in repo.json("hosts")["routes"]] == [["alpha"]]


def test_a_command_takes_the_name_of_a_skill(repo):
    repo.write(PLUGIN | {"commands/alpha.md": "---\ndescription: Starts a sort.\n---\nUse the alpha skill.\n"})
    [route] = repo.json("hosts")["routes"]
    assert (route["skills"], route["commands"]) == (["beta"], ["alpha"])
    assert states(repo, "skills/alpha")["claude"] == "dropped"
    assert shown(repo) == ["P-26 warning commands/alpha.md"]


def test_a_file_that_two_hosts_read_is_judged_for_each(repo):
    codex = {".codex-plugin/plugin.json": '{"name": "rows", "mcpServers": "./.mcp.json"}'}
    repo.write(codex | {".mcp.json": '{"mcpServers": {"rows": {"url": "https://rows.invalid"}}}'})
    assert shown(repo) == []
    assert shown(repo.write(PLUGIN)) == ["P-09 error .mcp.json"]


def test_the_terminal_leads_with_what_fails(repo):
    assert repo.write(SHOP | typed(ADD, "/plugin install rows@rows")).run("hosts").stdout.splitlines()[:6] == [
        "fails    /plugin install rows@rows",
        "         README.md:5; for claude",
        "         the marketplace is called shop, not rows",
        "         instead: /plugin install rows@shop",
        f"works    {ADD}",
        "         README.md:4; for claude",
    ]


MONITOR = {"name": "log", "command": "true", "description": "Follows the log."}


def declaring(**keys):
    return {MANIFEST: json.dumps({"name": "rows"} | keys)} | shop()


def with_option(**keys):
    return declaring(userConfig={"order": {"type": "string", "title": "Order", "description": "The order"} | keys})


def test_an_option_may_list_its_values(repo):
    assert shown(repo.write(with_option(options=["up", "down"], default="up"))) == []


def plugin_costs(repo):
    return {plugin["name"]: plugin["always_chars"] for plugin in repo.json("cost")["plugins"]}


def listed_skills(repo):
    return {row["host"]: row["skills"] for row in repo.json("cost")["hosts"]}


def test_a_manifests_list_of_skills_adds_to_the_cost(repo):
    before = plugin_costs(repo.write(declaring() | {"more/gamma/SKILL.md": skill_text("gamma")}))["rows"]
    assert plugin_costs(repo.write(declaring(skills=["./more/gamma"])))["rows"] > before


def test_a_skill_whose_name_a_command_takes_costs_nothing(repo):
    before = plugin_costs(repo.write(declaring()))["rows"]
    assert plugin_costs(repo.write({"commands/alpha.md": "Go.\n"}))["rows"] < before


def test_entries_that_pick_skills_are_costed_apart(repo):
    entries = [{"name": name, "source": "./", "skills": [f"./skills/{name}"]} for name in BOTH]
    assert sorted(plugin_costs(repo.write(shop(*entries)))) == BOTH


def test_a_nested_skill_that_a_command_copies_by_itself_is_listed(repo):
    repo.write({"skills/alpha/inner/SKILL.md": skill_text("inner")} | PACKAGE)
    assert listed_skills(repo.write(typed("npx skills add example/rows")))["claude"] == 2
    assert listed_skills(repo.write(typed("npx skills add example/rows --full-depth")))["claude"] == 3


def test_a_hosts_listing_has_only_what_its_routes_give(repo):
    codex = {"codex/.codex-plugin/plugin.json": '{"name": "rows"}', "codex/skills/gamma/SKILL.md": skill_text("gamma")}
    listed = listed_skills(repo.write(declaring() | codex | {"drafts/delta/SKILL.md": skill_text("delta")}))
    assert (listed["claude"], listed["codex"]) == (2, 1)


@pytest.mark.parametrize(
    ("files", "state", "error"),
    [
        ({"plugin.json": '{"name": "rows", "agents": ["agents/a.md"]}'} | shop(), "fails", "P-01 error plugin.json"),
        ({MANIFEST: '{"name": "rows", "mcpServers": {"s": "go"}}'} | shop(), "fails", f"P-09 error {MANIFEST}"),
        (with_option(options=["a", "b"], enum=["a", "b"]), "fails", f"P-01 error {MANIFEST}"),
        (declaring(monitors=[MONITOR | {"colour": "red"}]), "fails", f"P-09 error {MANIFEST}"),
        (declaring(lspServers={"go": {"command": "gopls"}}), "fails", f"P-09 error {MANIFEST}"),
        ({MANIFEST: '{"name": "rows", "hooks": {"Stop": [{}]}}'} | shop(), "works", f"P-09 error {MANIFEST}"),
        (shop({"name": "rows", "source": "./", "hooks": "./hooks.json"}), "works", f"P-01 error {MARKET}"),
    ],
)
def test_only_some_faults_of_a_manifest_stop_the_install(repo, files, state, error):
    assert [route["state"] for route in commands(repo.write(files | typed("/plugin install rows@shop")))] == [state]
    assert shown(repo) == [error]


def test_the_cause_of_a_failed_route_is_never_lowered(repo):
    kit = {"kit/plugin.json": '{"name": "kit", "skills": 1}', "kit/skills/gamma/SKILL.md": skill_text("gamma")}
    assert shown(repo.write(kit | shop({"name": "kit", "source": "./kit"})), "kit") == ["P-01 error kit/plugin.json"]


def test_a_marketplace_that_is_called_after_the_repository_has_to_be_in_it(repo):
    assert shown(repo.write(PLUGIN | typed("/plugin install rows@rows"))) == ["H-07 error README.md"]


def test_the_installer_fails_on_a_skill_that_it_cannot_read(repo):
    repo.write(PACKAGE | described("Ways: up") | typed("npx skills add example/rows --skill alpha"))
    assert [route["state"] for route in commands(repo)] == ["fails"]
    assert shown(repo) == [f"L-01 error {ENTRY}"]


STARTS = [
    *("/plugin install", "/plugin marketplace add", "claude plugin add", "codex plugin add", "copilot plugin install"),
    *("claude --plugin-dir", "npx skills add", "gemini skills install", "gemini extensions link", "gh skill install"),
    *("cp -r", "ln -s", "rsync -a", "mv", "git clone", "cd", "mkdir -p", "rm -rf", "bash", "codex marketplace add"),
]
WORDS = [
    *(
        ".",
        "..",
        "/",
        "~",
        "''",
        "@",
        "*",
        "<a b>",
        "$X",
        "'",
        "\\",
        "--skill",
        "-a",
        "--path",
        "--branch",
        "--x=",
        "&&",
    ),
    *("rows", "rows@", "@shop", "rows@shop", "example/rows", "example/rows/..", "example/rows/skills/*", "skills/."),
    *("https://github.com/example/rows/tree/main", "skills", "skills/alpha", "skills/alpha/SKILL.md", "~/rows/gone"),
    *("~/.claude", ".claude/skills/", "~/.claude/skills/a/b", "~/.claude/plugins", ".cursor/skills", "../../x", "C:\\"),
]


@pytest.mark.parametrize("files", [{}, PACKAGE, SHOP, REFUSED | {"SKILL.md": skill_text("whole")}])
def test_no_command_stops_the_audit(repo, files):
    draw = random.Random(4)
    lines = (" ".join([draw.choice(STARTS), *draw.choices(WORDS, k=draw.randrange(4))]) for _ in range(1500))
    audit = repo.write(files | {"README.md": "".join(f"```\n{line}\n```\n" for line in lines)}).check()
    assert audit["unread"] == {}


def test_a_skill_is_absent_from_the_host_whose_routes_all_fail(repo):
    repo.write(REFUSED | typed("copilot plugin install rows@shop"))
    assert [id for id, state in states(repo, "skills/beta").items() if state == "absent"] == ["claude"]


def test_only_the_next_install_shows_whose_marketplace_is_added(repo):
    repo.write(
        SHOP | typed("/plugin marketplace add example/maps", "/plugin install a@maps", "/plugin install rows@shop")
    )
    assert [route["line"] for route in commands(repo)] == [6]


def test_a_command_that_was_not_measured_serves_the_agent_that_it_is_given(repo):
    [route] = commands(repo.write(PACKAGE | typed("gh skill install example/rows alpha --agent claude-code")))
    assert (route["state"], route["hosts"]) == ("unknown", ["claude"])


def test_a_command_past_a_limit_does_not_stop_the_audit(repo):
    repo.write(PLUGIN | {"commands/alpha.md": "---\na: " + "[" * 300 + "]" * 300 + "\n---\n"})
    assert "commands/alpha.md" in repo.check()["unread"]


def test_a_plugin_gives_one_of_two_skills_of_one_name(repo):
    skills = {f"{group}/testing/SKILL.md": f"---\nname: testing\ndescription: Tests {group}.\n---\n" for group in "ab"}
    entry = {"name": "rows", "source": "./", "skills": ["./b/testing", "./a/testing"]}
    repo.write(PACKAGE | shop(entry) | skills | typed("/plugin install rows@shop"))
    assert [route["skills"] for route in commands(repo)] == [["testing"]]
    assert [states(repo, f"{group}/testing")["claude"] for group in "ab"] == ["dropped", "loads"]
    assert "L-06 warning b/testing/SKILL.md" in shown(repo)


@pytest.mark.parametrize(
    ("routes", "level"),
    [
        (PLUGIN | {"README.md": "Other agents read .agents/skills.\n"}, "warning"),
        ({"README.md": "Agents read .agents/skills.\n"}, "error"),
        (PLUGIN | typed("cp -r skills/* ~/.agents/skills/"), "error"),
        (PLUGIN | PORTABLE, "warning"),
        (PLUGIN | PORTABLE | typed("copilot plugin install example/rows"), "error"),
    ],
)
def test_a_shared_place_does_not_prove_that_a_host_is_served(repo, routes, level):
    repo.write(routes | {ENTRY: skill_text("alpha", extra="argument-hint: [file]\n")})
    assert f"L-04 {level} {ENTRY}" in shown(repo)


def test_a_skill_file_among_a_plugins_agents_is_an_agent_with_its_powers(repo):
    agent = {"agents/plans/SKILL.md": skill_text("plans", extra="tools: WebFetch\n")}
    [route] = commands(repo.write(SHOP | agent | typed("/plugin install rows@shop")))
    assert (route["skills"], len(route["agents"])) == (BOTH, 1)
    assert "WebFetch" in json.dumps(repo.json("powers"))


def test_a_link_for_contributors_does_not_break_a_plugins_path(repo):
    edits = body("Read `${CLAUDE_PLUGIN_ROOT}/shared/style.md`.") | {"shared/style.md": ""}
    repo.write(SHOP | edits | {".claude/skills/alpha": Link("../../skills/alpha")})
    assert shown(repo) == []
    assert shown(repo.write(typed("npx skills add example/rows"))) == [f"L-12 warning {ENTRY}"]


def test_a_draft_without_frontmatter_fails_only_when_it_is_named(repo):
    audit = repo.write(PLUGIN | {"drafts/new/SKILL.md": "# New\n"}).check()
    assert (audit["exit"], list(audit["unchecked"])) == (0, ["drafts/new/SKILL.md"])
    assert shown(repo) == ["L-01 warning drafts/new/SKILL.md"]
    assert repo.check("drafts/new")["exit"] == 1


def test_an_unread_file_of_a_plugin_fails_the_run_though_the_skill_around_it_has_no_route(repo):
    repo.write(PLUGIN | {"SKILL.md": skill_text("rows"), "hooks/hooks.json": "[" * 3000 + "]" * 3000})
    assert repo.check()["exit"] == 2


def test_a_doubt_about_a_manifest_for_cursor_hides_nothing_behind_it(repo):
    repo.write({".cursor-plugin/plugin.json": '{"name": "rows", "skills": [{"path": "skills/alpha"}]}'} | DEAD)
    assert shown(repo) == [f"L-09 error {ENTRY}"]


def test_a_skill_that_loses_its_name_is_told_so_when_it_is_checked_alone(repo):
    repo.write(PLUGIN | {"commands/alpha.md": "Use the skill.\n"})
    assert shown(repo, "skills/alpha") == ["P-26 warning commands/alpha.md"]
    assert shown(repo, "skills/beta") == []


def test_copilot_installs_a_plugin_json_without_a_schema(repo):
    repo.write(PACKAGE | {"plugin.json": '{"name": "rows"}'} | typed("copilot plugin install example/rows"))
    assert [(route["state"], route["skills"]) for route in commands(repo)] == [("works", BOTH)]


def test_a_root_prompt_needs_no_route(repo):
    repo.write(PACKAGE | typed("git clone https://github.com/example/rows ~/.claude/skills/rows"))
    assert "R-05 error CLAUDE.md" in shown(repo.write({"CLAUDE.md": "# Rules\n".encode("utf-16")}))


@pytest.mark.parametrize(("name", "expected"), [("gamma", ["warning"]), ("alpha", [])])
def test_a_warning_in_an_undelivered_skill_is_shown_unless_that_is_a_copy(repo, name, expected):
    page = skill_text(name, body="Run `python scripts/fill.py`.")
    repo.write(PLUGIN | {f"drafts/{name}/SKILL.md": page, f"drafts/{name}/scripts/go.py": ""})
    assert [each.split()[1] for each in shown(repo)] == expected
