"""The page and the history chart show the figures of `cost`, `powers` and `hosts`."""

import html
import json
import re
from xml.etree import ElementTree

import pytest
from repositories import complete_skill, described, marketplace, skill_text

REMOTE = {"name": "far", "source": {"source": "github", "repo": "others/far"}}
PINNED = {**REMOTE["source"], "sha": "a" * 40}
SHOP = {
    **marketplace({"name": "kit", "source": "./kit"}, REMOTE),
    **complete_skill("kit/skills/gamma"),
    **complete_skill(".claude/skills/own"),
    "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
    "kit/agents/helper.md": skill_text("helper", "Helps with the rows."),
    "kit/commands/tidy.md": "---\ndescription: Tidies the rows.\n---\nTidy.\n",
    "AGENTS.md": "# Rules\r\n\r\nBe brief.\r\n",
}


@pytest.fixture
def shop(repo):
    return repo.write(SHOP).commit()


def page(repo, *arguments):
    return repo.run(*arguments or ["check"], "--html", "-").stdout


def texts(pattern, markup):
    """Each match of the pattern's group, without its tags."""
    found = re.findall(pattern, markup, re.DOTALL)
    return [" ".join(html.unescape(re.sub("<[^>]*>", " ", each)).split()) for each in found]


def audiences(repo):
    """The two headings of `auditor cost` about what is always loaded, each with its figure."""
    found = dict(re.findall(r"^(Always, .*): ([\d,]+) characters", repo.run("cost").stdout, re.MULTILINE))
    assert len(set(found.values())) == 2
    return found


@pytest.mark.parametrize("command", [["check"], ["audit"], ["check", "skills/alpha"], ["check", "--since", "HEAD"]])
def test_the_cost_for_both_audiences(shop, command):
    captions = texts("<figcaption>(.*?), about", page(shop.write(described("Edited.")), *command))
    assert captions[:2] == [f"{title} {figure}" for title, figure in audiences(shop).items()]


def test_a_plugins_cost_counts_its_agents_and_commands(shop):
    [kit] = [each for each in shop.json("cost")["plugins"] if each["name"] == "kit"]
    assert f"the plugin kit {kit['always_chars']}" in texts("<li>(.*?)</li>", page(shop))


def test_a_part_of_the_repository_has_no_figure_for_all_of_it(shop):
    assert "Always, for" not in page(shop, "check", "--skills", "alpha")


def test_the_history_chart_ends_at_the_same_figures(shop):
    shop.run("history", "--svg", shop.out / "h.svg")
    panels = ElementTree.parse(shop.out / "h.svg").findall("{*}g")
    last = {each.find("{*}text").text: each.find(".//{*}text[@class='last']").text for each in panels}
    assert {title: last[f"{title}, characters"] for title in audiences(shop)} == audiences(shop)


def test_what_was_not_read_for_powers(shop):
    markup = page(shop.write({"kit/hooks/hooks.json": '{"hooks": {},}'}))
    not_read = [each.replace("`", "") for each in shop.json("powers")["not_read"]]
    assert [any(path in each for each in not_read) for path in ("hooks.json", "marketplace.json")] == [True, True]
    assert texts("<b>Not read:</b>(.*?)</li>", markup) == not_read
    assert "Nothing that could hide a defect" not in markup


def test_powers_that_the_configuration_excludes_are_named(shop):
    [first, *_] = reversed(
        texts("<b>Not read:</b>(.*?)</li>", page(shop.write({"auditor.toml": 'exclude = ["kit/"]'})))
    )
    assert first.startswith("kit/: excluded")


def test_only_the_hosts_that_were_asked_for(shop):
    shop.write({"kit/skills/gamma/SKILL.md": skill_text("gamma", "a" * 1100)})
    flags = "--hosts", "claude,codex"
    cells = re.findall(r'<td class="(\w+)" data-host="(\w+)"', page(shop, "check", *flags))
    skills = json.loads(shop.run("hosts", *flags, "--json", "-").stdout)["skills"]
    assert set(cells) == {(each["state"], id) for skill in skills for id, each in skill["hosts"].items()}


def test_code_spans_are_code(shop):
    assert "<code>F-03 uphold</code>" in page(shop)


def test_a_review_has_the_parts_and_the_edits_to_the_rules(shop):
    edits = {"kit/agents/helper.md": None, "kit/commands/<b>.md": "Do.\n", "auditor.toml": 'ignore = ["L-09"]'}
    shop.write({**edits, **marketplace({"name": "kit", "source": "./kit"}, REMOTE | {"source": PINNED})})
    review = "check", "--since", "HEAD"
    markup, found = page(shop, *review), shop.json(*review)
    parts = [(verb, each["name"]) for verb in ("removed", "changed", "added") for each in found[f"parts_{verb}"]]
    assert {verb for verb, _ in parts} == {"removed", "changed", "added"}
    shown = re.findall(r'<b class="(\w+)">\w+</b> [\w ]+ <strong>([^<]*)</strong>', markup)
    assert [(verb, html.unescape(name)) for verb, name in shown] == parts
    assert texts('id="rule-edits">.*?<li><code>(.*?)</code>', markup) == ["auditor.toml"]


def test_the_routes_and_what_they_give(shop):
    commands = "/plugin marketplace add us/shop", "/plugin install kit@shop", "/plugin install gone@shop"
    shop.git("remote", "add", "origin", "https://github.com/us/shop")
    shop.write({"README.md": "```\n" + "\n".join(commands) + "\n```\n"})
    shown = texts(r'<li>\s*(<span class="state .*?)</li>', page(shop))
    printed = re.findall(r"^(?:works|fails|unknown) .*(?:\n {9}.*)*", shop.run("hosts", "-v").stdout, re.MULTILINE)
    assert sorted(shown) == sorted(" ".join(each.replace("`", "").split()) for each in printed)
    assert shown[0].startswith("fails /plugin install gone@shop README.md:4")
    assert "gives 1 skill (gamma); 1 command (tidy); 1 agent (helper)" in " ".join(shown)
