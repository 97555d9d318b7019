"""The work may be one file or one folder of a repository, whose configuration then applies."""

import pytest
from repositories import GUIDE, body, gate

STRICT = {"auditor.toml": '[rules.C-06]\nlimit = 9\nseverity = "HIGH"\n', GUIDE: "x\n" * 10}


def stage_one(repo, artifact):
    done = repo.run("evaluate", "--stage", "1", "--artifact", artifact, "--output", repo.out)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("edits", "artifact", "code", "shown"),
    [
        (STRICT, "skills/alpha", 1, "C-06 " + GUIDE),
        (STRICT, GUIDE, 1, "C-06 " + GUIDE),
        (STRICT, "skills/beta", 0, "no errors or warnings in 1 skill, under the repository's auditor.toml"),
        ({**STRICT, ".ouroboros/mechanical.toml": 'test = "true"'}, ".", 1, "C-06 " + GUIDE),
        ({**STRICT, "skills/alpha/.git/HEAD": ""}, "skills/alpha", 0, "[PASS] skills audit"),
        ({"auditor.toml": gate("exit(1)")}, "skills/alpha", 1, "C-09"),
        ({"auditor.toml": 'ignore = ["C-01"]', "skills/alpha/tests": None}, "skills/alpha", 0, "[PASS] skills audit"),
        ({"auditor.toml": 'exclude = ["old/"]', "old/a.py": "(", "old/a.md": "[a](b)"}, ".", 0, "2 files excluded"),
        ({"auditor.toml": 'exclude = ["alpha/"]', **body("[a](gone.md)")}, "skills/alpha", 1, "L-09 SKILL.md"),
        ({".ouroboros/mechanical.toml": 'test = "test ! -f AGENTS.md"'}, "skills/alpha", 1, "[FAIL] test"),
    ],
)
def test_the_repositorys_configuration_applies(repo, edits, artifact, code, shown):
    exit_code, output = stage_one(repo.write(edits), artifact)
    assert (exit_code, shown in output) == (code, True), output


@pytest.mark.parametrize(
    ("name", "text", "code", "shown"),
    [
        ("a.py", "print(1)", 0, "[PASS] syntax -- 1 file"),
        ("a.py", "# coding: shift_jis\n'ソ'".encode("shift_jis"), 0, "[PASS] syntax"),
        ("a.py", "def (:", 1, "[FAIL] syntax -- a.py:1"),
        ("a.md", "[a](broken.py) [b](gone.md)", 1, "a.md:1: gone.md does not exist\n"),
        ("SKILL.md", "no frontmatter", 1, "[FAIL] skills audit"),
    ],
)
def test_one_file_is_checked_without_its_neighbours(project, name, text, code, shown):
    project.write({f"work/{name}": text, "work/broken.py": "(", "work/pyproject.toml": ""})
    exit_code, output = stage_one(project, f"work/{name}")
    assert (exit_code, shown in output) == (code, True), output


def test_one_files_commands_run_beside_it_and_must_not_change_it(project):
    for command, code in (("grep -q print a.py", 0), ("echo >> a.py", 1)):
        seed = f"goal: g\nacceptance_criteria:\n  - description: d\n    verify_command: {command}\n"
        project.write({"seed.yaml": seed, "work/a.py": "print(1)\n"})
        assert project.run("evaluate", "-s", "seed.yaml", "-a", "work/a.py").returncode == code
    assert len(list(project.root.glob("work/evaluations/eval-*.yaml"))) == 2
