import os

import pytest
from repositories import ENTRY, body, check_case, described

OWN = (
    'id = "X-01"\ntitle = "Short"\nseverity = "MID"\neach = "skills"\n'
    'observed = "{description_chars}"\nexpected = "more"\n'
)


def own(text, base=OWN):
    return {"auditor.toml": 'rule_dirs = ["own"]\n', "own/X-01.toml": base + text}


def test_a_users_rule_is_one_file(tmp_path):
    edits = {**own('when = "description_chars < least"\nparams = { least = 5 }\n'), **described("Hm")}
    check_case(tmp_path, edits, [f"X-01 {ENTRY}"], "--select", "X", mend=described("Long enough."))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("when = \"name == 'none' and descripton_chars < 5\"", "did you mean 'description_chars'"),
        ('when = "scripts > 1"', "did you mean 'script_files'"),
        ('when = "False and name < 5"', "cannot compare text with number"),
        ('when = "description_chars"', "a boolean is needed"),
        ("when = \"placement == 'nestd'\"", "'nestd' never occurs"),
        ("when = \"__import__('os').getcwd() == ''\"", "is not allowed"),
        ("when = \"name.upper == ''\"", "is not allowed"),
        ('when = "name =="', "not an expression"),
        (f'when = "{"not " * 400}true"', "limit"),
        (f'when = "{"(" * 5000}"', "limit"),
        ('when = "true"\nadvice = "{name.__class__}"', "bare {field}"),
        ('when = "true"\nadvice = "{name!r}"', "bare {field}"),
        ('when = "true"\nevidence = "grep \\"{name}\\" x"', "inside quotes"),
        ('when = "true"\nschema_version = 3', "upgrade"),
        ('when = "true"\nparams = { clause = 1 }', "the configuration reserves"),
        ('when = "true"\nonce_per = "colour"', "once_per: 'colour'"),
        ("", "missing key 'when'"),
    ],
)
def test_a_faulty_rule_is_refused_by_file(repo, text, named):
    error = repo.write(own(text)).refuses("audit")
    assert "own/X-01.toml" in error and named in error


def test_all_of_a_files_errors_come_at_once(repo):
    error = repo.write(own('when = "nme == 1"\ncolour = 1\nadvice = "{nope}"', OWN.replace("MID", "LOW"))).refuses(
        "audit"
    )
    assert all(word in error for word in ("LOW", "'nme'", "'colour'", "'nope'"))


def test_a_built_in_id_cannot_be_taken(repo):
    assert "already has the id C-01" in repo.write(own('when = "true"', OWN.replace("X-01", "C-01"))).refuses("audit")


def test_values_in_evidence_are_quoted(repo):
    repo.write(
        {**own('when = "true"\nevidence = "test -n {description}"'), **described("a'; touch x; $(touch x) `touch x`")}
    )
    assert [repo.shell(f["evidence_cmd"]) for f in repo.audit("--select", "X")["findings"]] == [0, 0]
    assert not (repo / "x").exists()


def test_rules_test_runs_examples_and_can_fail(repo):
    assert repo.run("rules", "test", "--select", "R").returncode == 0
    done = repo.write(own('when = "false"\n[[examples]]\nfires = true\n')).run("rules", "test", "--select", "X")
    assert (done.returncode, "X-01 example 1 should fire" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("flags", "ids"), [(["--select", "c-01,C-1"], "C-01 C-10"), (["--select", "C-0", "--ignore", "C-0"], None)]
)
def test_selection(repo, flags, ids):
    if ids is None:
        assert "no rule is left" in repo.refuses("audit", *flags)
    else:
        assert [rule["id"] for rule in repo.audit(*flags)["rules"]] == ids.split()


def test_a_rule_cannot_yield_to_one_that_is_not_there(repo):
    assert "yields_to names no rule X-02" in repo.write(own('when = "true"\nyields_to = ["X-02"]')).refuses("audit")


def test_a_severity_that_is_none_is_refused(repo):
    assert "'LOW' is not one of" in repo.write({"auditor.toml": '[rules.L-09]\nseverity = "LOW"'}).refuses("check")


@pytest.mark.parametrize(
    ("example", "said"),
    [
        ("fires = false", "should not fire"),
        ('fires = true\nlinks."../up" = "x"', "leaves its folder"),
        ("fires = true\nparams = { most = 1 }", "unknown key 'most'"),
        ('earlier."../up" = "x"', "leaves its folder"),
        ('links.out = ".."\nlinks."out/x" = "y"', "leads out of the repository"),
        ('files.".git/config" = ""', "would change how git behaves"),
        ('files.a = "é"\nencodings.a = "ascii"', "a cannot be saved in ascii"),
        ('files.a = "x"\nencodings.a = "zlib"', "a cannot be saved in zlib"),
        ('encodings.a = "utf-16"', "no file of the example"),
        ('body = "ab"\nrepeat = { ab = 1000000000000 }', "longer than"),
    ],
)
def test_a_faulty_example_fails(repo, example, said):
    done = repo.write(own(f'when = "true"\n[[examples]]\n{example}\n')).run("rules", "test", "--select", "X")
    assert done.returncode == 1 and said in done.stdout


def test_rules_test_names_what_no_example_reaches_and_passes(repo):
    rule = """
level = [{ when = "description_chars > 99", level = "error" }, { level = "note" }]
checks = [
  { name = "empty", when = "description_chars == 0", level = "guess" },
  { name = "other", when = "true", level = [{ when = "name == 'x'", level = "warning" }] },
]
examples = [{ fires = true }]
"""
    done = repo.write(own(rule, OWN.replace('severity = "MID"', ""))).run("rules", "test", "--select", "X")
    assert done.returncode == 0
    assert [line.removeprefix("X-01 has no example that reaches ") for line in done.stdout.splitlines()] == [
        "the check empty",
        "the level warning when name == 'x' in the check other",
        "the level error when description_chars > 99",
        "1 of 1 example hold, in 1 rule",
    ]


def test_an_example_that_the_file_system_cannot_hold_is_named_and_does_not_fail(repo, monkeypatch):
    repo.write(own('when = "true"\n[[examples]]\nfiles = { "a.txt" = "", "A.txt" = "" }\n'))
    listdir = os.listdir
    monkeypatch.setattr("os.listdir", lambda folder: [name for name in listdir(folder) if name != "A.txt"])
    done = repo.run("rules", "test", "--select", "X")
    assert done.returncode == 0
    assert "X-01 example 1 was not run: this file system cannot hold the name A.txt" in done.stdout


def test_explain_shows_a_built_in_rules_examples_with_their_findings(repo):
    shown = repo.run("explain", "R-05").stdout
    assert "AGENTS.md (in utf-16)\n      | Be brief.\n    gives error AGENTS.md: the file is in utf-16\n" in shown


def test_evidence_names_its_subject_and_its_configuration(repo):
    rule = OWN.replace('"skills"', '"references"').replace("{description_chars}", "it") + 'when = "true"'
    repo.write({"other.toml": 'rule_dirs = ["own"]', "own/x.toml": rule, **body("[a](gone.md) [b](lost.md)")})
    commands = [each["evidence_cmd"] for each in repo.check("--config", "other.toml", "--select", "X")["findings"]]
    repo.write(body("[b](lost.md)"))
    assert [repo.shell(command) for command in commands] == [1, 0]
