"""What a script is taken to install, and what a plugin gives through a link."""

from repositories import Link, marketplace, skill_text

DEAD = skill_text("old", body="[a](gone.md)")
SCRIPT = {"README.md": "```sh\n./install.sh\n```\n", "install.sh": "cp -r skills/* ~/.claude/skills/\n"}
PLUGIN = {".claude-plugin/plugin.json": '{"name": "rows"}'}


def levels(repo, edits, rule):
    return [each["level"] for each in repo.write(edits).check("--select", rule)["findings"]]


def test_a_script_is_taken_to_install_what_lies_among_skills(repo):
    assert levels(repo, PLUGIN | SCRIPT | {"extras/skills/old/SKILL.md": DEAD}, "L-09") == ["error"]


def test_a_script_is_not_taken_to_install_a_skill_far_from_those_offered(repo):
    assert levels(repo, PLUGIN | SCRIPT | {"trials/first/old/SKILL.md": DEAD}, "L-09") == ["warning"]


def test_a_group_in_a_hosts_folder_is_no_loss_where_a_plugin_gives_it(repo):
    edits = marketplace({"name": "docs", "source": "./docs-plugin"}) | {
        ".claude/skills/office/pdf/SKILL.md": skill_text("pdf"),
        "docs-plugin/.claude-plugin/plugin.json": '{"name": "docs", "skills": ["./skills/office"]}',
        "docs-plugin/skills/office": Link("../../.claude/skills/office"),
    }
    assert levels(repo, edits, "H-01") == ["note"]
