"""The links, imports and tasks of root prompts."""

import pytest
from repositories import Link, check_case

PACKAGE = {"package.json": '{"scripts": {"lint": "a", "typecheck": "b"}, "devDependencies": {"vitest": "1"}}'}
MAKEFILE = {"Makefile": ".PHONY: gone\nA := b\nlint test: a\n\ttrue\ndocs-%:\n\ttrue\n"}
JUSTFILE = {"justfile": "alias t := test\nport := '80'\n@test name='a':\n  true\nmod web\n"}
STYLE = {"docs/style.md": "# Style\n"}

FIRING = {
    "a link": ({"AGENTS.md": "A.\nRead [this](docs/guide.md).\n"}, "R-01 AGENTS.md:2", "docs/guide.md does not exist"),
    "a link from the root": ({"AGENTS.md": "[a](/docs/guide.md)\n"}, "R-01 AGENTS.md:1", "/docs/guide.md"),
    "a file that moved": ({"AGENTS.md": "[a](style.md)\n", **STYLE}, "R-01 AGENTS.md:1", "probably docs/style.md"),
    "a nested prompt": ({"web/CLAUDE.md": "[a](guide.md)\n"}, "R-01 web/CLAUDE.md:1", "guide.md"),
    "two names, one prompt": ({"AGENTS.md": "[a](b.md)\n", "CLAUDE.md": Link("AGENTS.md")}, "R-01 AGENTS.md:1", "b.md"),
    "one machine": ({"AGENTS.md": "[a](/Users/ann/b.md)\n"}, "R-01 AGENTS.md:1", "one person's machine"),
    "an import": ({"CLAUDE.md": "@AGENTS.md\n\nSee @docs/guide.md.\n"}, "R-02 CLAUDE.md:3", "@docs/guide.md does"),
    "an import without an extension": ({"CLAUDE.md": "@docs/guide\n"}, "R-02 CLAUDE.md:1", "@docs/guide does"),
    "an import's import": (
        {"CLAUDE.md": "@docs/a.md\n", "docs/a.md": "@../CLAUDE.md\n@b.md\n"},
        "R-02 docs/a.md:2",
        "@b.md",
    ),
    "an import from the root": ({"web/CLAUDE.md": "@docs/style.md\n", **STYLE}, "R-02 web/CLAUDE.md:1", "@../docs/"),
    "npm": (
        {"AGENTS.md": "`npm run lint && npm run type-check`\n", **PACKAGE},
        "R-03 AGENTS.md:1",
        "probably typecheck",
    ),
    "npm test": ({"AGENTS.md": "```sh\n# npm run a\nCI=1 npm test\n```\n", **PACKAGE}, "R-03 AGENTS.md:3", "npm test"),
    "make": (
        {"AGENTS.md": "`make -j4 gone`\n`make gone`\n", **MAKEFILE},
        "R-03 AGENTS.md:1",
        "not defined in Makefile",
    ),
    "a second target": ({"AGENTS.md": "`make lint gone`\n", **MAKEFILE}, "R-03 AGENTS.md:1", "make gone"),
    "just": ({"web/AGENTS.md": "`just port`\n", **JUSTFILE}, "R-03 web/AGENTS.md:1", "just port"),
    "the Makefile is gone": ({"AGENTS.md": "`make a`, `make b`, `make c`\n"}, "R-03 AGENTS.md:1", "3 tasks to make"),
}

PASSING = {
    "links": {
        "web/AGENTS.md": "[a](../docs/style.md) [b](docs/style.md) [c](https://example.com/a.md) [d](../../b/a.md)"
        " `[e](gone.md)` [f](../local.md)\n\n```markdown\n[g](gone.md)\n```\n",
        ".gitignore": "local.md\n",
        **STYLE,
    },
    "no imports": {"CLAUDE.md": "Ask @ann or a@b.md of @types/node, `@a.md`, @~/own.md, @app.route and @local.md.\n"}
    | {".gitignore": "local.md\n"},
    "tasks": {
        "AGENTS.md": "`npm run lint -- --fix` `yarn run vitest` `bun run a.ts` `npm run <a>`"
        " `npm run a --if-present`"
        " `make test A=1` `make docs-html` `make -C x y` `just t` `just test it` `just web::up`; make sure.\n"
        "\n```\nmake sure that it works\n```\n",
        **PACKAGE,
        **MAKEFILE,
        **JUSTFILE,
    },
    "a Makefile that includes others": {"AGENTS.md": "`make a`\n", "Makefile": "include $(TOOLS)/rules.mk\n"},
    "some other project's task": {"AGENTS.md": "Run `npm run build`.\n"},
}


@pytest.mark.parametrize(("edits", "expected", "says"), FIRING.values(), ids=FIRING)
def test_a_stale_reference(tmp_path, edits, expected, says):
    check_case(tmp_path, edits, [expected], says=says, command="check")


@pytest.mark.parametrize("edits", PASSING.values(), ids=PASSING)
def test_references_that_hold(tmp_path, edits):
    check_case(tmp_path, edits, [], command="check")
