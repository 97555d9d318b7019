"""Lists of levels and named conditions, in users' rules and built-in ones alike."""

import ast

import pytest
from repositories import PROJECT, described, skill_text

from auditor.judge.rules import load_rules
from auditor.parse.configuration import load_settings

RULES = load_rules(str(PROJECT), load_settings(str(PROJECT), isolated=True))
HEAD = 'id = "X-01"\ntitle = "Short"\neach = "skills"\nobserved = "it is short"\nexpected = "more"\n'
BY_LENGTH = """
when = "short"
level = [{ when = "tiny", level = "error" }, { when = "description_chars < 8", level = "warning" }, { level = "note" }]
[conditions]
short = "description_chars < 12"
tiny = "short and description_chars < 4"
"""
# No plugin, link or host's folder leads to this skill.
UNDELIVERED = {
    ".claude-plugin/plugin.json": '{"name": "rows"}',
    "trials/gamma/SKILL.md": skill_text("gamma", "Hm", "Read [this](references/gone.md)."),
}


def own(text):
    return {"auditor.toml": 'rule_dirs = ["own"]\n', "own/X-01.toml": text}


def grades(repo, *arguments):
    return [f"{each['level']} {each['severity']}" for each in repo.check(*arguments)["findings"]]


@pytest.mark.parametrize(
    ("description", "grade"), [("Hm", "error HIGH"), ("Sorts.", "warning MID"), ("Sorts rows.", "note MID")]
)
def test_the_first_branch_that_holds_gives_the_level(repo, description, grade):
    assert grades(repo.write(own(HEAD + BY_LENGTH) | described(description))) == [grade]


@pytest.mark.parametrize(("description", "grade"), [("Sorts.", "note MID"), ("Hm", "error HIGH")])
def test_a_checks_branches_come_before_its_rules(repo, description, grade):
    check = '[[checks]]\nname = "six"\nlevel = [{ when = "description_chars == 6", level = "note" }]\n'
    assert grades(repo.write(own(HEAD + BY_LENGTH + check) | described(description))) == [grade]


def test_a_finding_names_its_check(repo):
    assert [each["check"] for each in repo.write(UNDELIVERED).check("--select", "L-09")["findings"]] == ["missing"]


def test_a_rule_that_blocks_gives_blockers(repo):
    assert grades(repo.write(own(HEAD + "blocks = true" + BY_LENGTH) | described("Hm"))) == ["error BLOCKER"]


def test_a_copy_of_a_built_in_rule_is_graded_as_the_original(repo):
    [source] = (PROJECT / "rules").glob("L-09-*.toml")
    repo.write(own(source.read_text("utf-8").replace('id = "L-09"', 'id = "X-09"')) | UNDELIVERED)
    assert grades(repo, "--select", "X-09") == grades(repo, "--select", "L-09") == ["warning MID"]


@pytest.mark.parametrize(
    ("keys", "grade"),
    [
        ('level = "error"', "warning MID"),
        ('level = "error"\nanywhere = true', "error HIGH"),
        ('severity = "HIGH"', "error HIGH"),
    ],
)
def test_where_users_do_not_get_the_file(repo, keys, grade):
    repo.write(own(f'{HEAD}when = "description_chars < 4"\n{keys}') | UNDELIVERED)
    assert grades(repo, "--select", "X") == [grade]


@pytest.mark.parametrize(
    ("keys", "grade"),
    [
        ('severity = "BLOCKER"', "error BLOCKER"),
        ('severity = "MID"\nlevel = "note"', "note MID"),
        ('severity = "MID"\nerror_when = "true"\nnote_when = "true"', "error HIGH"),
        ('severity = "HIGH"\nadvisory_when = "true"', "warning MID"),
        ('severity = "HIGH"\ndoubt = true\nsince = 2\nedition = 1', "note MID"),
        ('severity = "HIGH"\nnote_when = "true"\n[[checks]]\nnote_when = "false"', "error HIGH"),
        ('severity = "HIGH"\nadvisory_when = "true"\n[[checks]]\nlevel = "note"', "note MID"),
    ],
)
def test_a_rule_of_version_1_keeps_its_grades(repo, keys, grade):
    assert grades(repo.write(own(f'{HEAD}when = "description_chars < 4"\n{keys}') | described("Hm"))) == [grade]


def test_a_rule_of_version_1_tells_its_checks_apart_as_its_stored_dismissals_do(repo):
    checks = "[[checks]]\nwhen = \"matches(name, 'a{2}')\"\n[[checks]]\nwhen = \"name ==  'alpha'\"\n"
    repo.write(own(f'{HEAD}severity = "MID"\nwhen = "true"\n{checks}'))
    assert [each["about"] for each in repo.check()["findings"]] == ["(true) and (name == 'alpha')"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('when = "true"', "missing key 'level'"),
        ('when = "true"\nlevel = "loud"', "loud"),
        ('when = "true"\nlevel = [{ when = "false", level = "note" }]', "the last entry must have no `when`"),
        ('when = "true"\nlevel = [{ level = "note" }, { level = "error" }]', "only the last entry"),
        ('when = "true"\nlevel = [{ when = "nme", level = "note" }, { level = "error" }]', "'nme'"),
        ('when = "a"\nlevel = "note"\nconditions = { a = "not b", b = "a" }', "is defined by itself"),
        ('when = "a"\nlevel = "note"\nconditions = { a = "name" }', "a boolean is needed"),
        ('when = "a"\nlevel = "note"\nconditions = { a = "true" }\nparams = { a = 1 }', "both a param and a condition"),
        ('when = "c0"\nlevel = "note"\n[conditions]\n' + "".join(f'c{n} = "c{n + 1}"\n' for n in range(400)), "limit"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_faulty_level_or_condition_is_refused(repo, keys, said):
    assert said in repo.write(own(HEAD + keys)).refuses("check")


def test_explain_shows_the_names_of_conditions_and_rules_shows_the_levels(repo):
    repo.write(own(HEAD + BY_LENGTH))
    assert "error when tiny; else warning" in repo.run("explain", "X-01").stdout
    assert "X-01  error, warning or note" in repo.run("rules", "--select", "X").stdout


@pytest.mark.parametrize(
    ("stated", "said"),
    [
        ('{ level = "note", place = "skills/demo/SKILL.md", message = "is short" }', "1 of 1 example hold"),
        ('{ level = "error", place = "skills/demo/SKILL.md" }', "should give error"),
        ('{ level = "note", place = "skills/demo/SKILL.md:3" }', "should give note"),
        ('{ level = "note", place = "skills/demo/SKILL.md", message = "is long" }', "should give note"),
        ("", "should not fire"),
    ],
)
def test_an_example_states_its_findings(repo, stated, said):
    repo.write(own(f"{HEAD}{BY_LENGTH}[[examples]]\nfindings = [{stated}]\n"))
    assert said in repo.run("rules", "test", "--select", "X").stdout


def terms(node):
    match node:
        case ast.BoolOp(_, values):
            return sum(map(terms, values))
        case ast.UnaryOp(ast.Not(), operand):
            return terms(operand)
    return 1


@pytest.mark.parametrize("id", RULES)
def test_no_built_in_condition_has_more_than_five_terms(id):
    file = RULES[id].file
    conditions = list(file.conditions.values())
    for part in (file, *file.checks):
        conditions += [part.when, part.evidence_when, *(branch.when for branch in part.branches)]
    assert [text for text in conditions if text and terms(ast.parse(f"({text})", mode="eval").body) > 5] == []


@pytest.mark.parametrize("id", RULES)
def test_each_built_in_check_has_a_name_of_its_own(id):
    checks = RULES[id].file.checks
    assert len({check.name for check in checks if check.name}) == len(checks)
