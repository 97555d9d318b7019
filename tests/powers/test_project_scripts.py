"""Scripts outside every skill and plugin are listed, or named as not read."""

from branches import branched, hooks, review

FILES = {
    ".claude/settings.json": hooks("sh tools/stop.sh"),
    "tools/stop.sh": "sh tools/send\n",
    "tools/send": "#!/bin/sh\n",
    "tools/release": "#!/bin/sh\n",
    "src/app.py": "print(1)\n",
}


def test_a_script_that_a_projects_hook_leads_to_is_listed(tmp_path):
    powers = branched(tmp_path, FILES).json("powers")["powers"]
    scripts = [power["path"] for power in powers if (power["owner_kind"], power["kind"]) == ("project", "script")]
    assert scripts == ["tools/send", "tools/stop.sh"]


def test_an_address_that_it_gains_is_a_gain(tmp_path):
    repo = branched(tmp_path, FILES).commit({"tools/send": "#!/bin/sh\ncurl https://a.example\n"})
    assert [power["value"] for power in review(repo)["powers_added"]] == ["a.example"]


def test_any_other_file_with_a_shebang_is_named(tmp_path):
    not_read = branched(tmp_path, FILES).json("powers")["not_read"]
    assert [each.partition(":")[0] for each in not_read] == ["tools/release"]
