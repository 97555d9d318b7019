import pytest
from repositories import places

CONFIG = '# café\nignore = ["C-01"]  \n\n[rules.C-02]\nseverity = "HIGH"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_way_of_saving_gives_the_same_result(repo, encoding):
    baseline = '{"root_prompt":\r\n{"path": "AGENTS.md", "lines": 1, "bytes": 1}, "by": "Zoë"}'
    saved = {
        "auditor.toml": CONFIG.replace("\n", "\r\n").encode(encoding),
        "baseline/baseline.json": baseline.encode(encoding),
    }
    audit = repo.write(
        {**saved, "skills/alpha/tests": None, "docs/explanation/architecture/beta-design.md": None}
    ).audit()
    assert (audit["exit"], places(audit)) == (1, ["C-02 skills/beta/SKILL.md", "C-10 AGENTS.md"])


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ("exlude = []", "did you mean 'exclude'"),
        ('exclude = "vendor"', "exclude"),
        ("exclude = [", "malformed TOML"),
        ("schema_version = 2\nnew = 1", "upgrade"),
        ('ignore = ["Z-01"]', "Z-01"),
        ('baseline = "../b.json"', "not inside"),
        ('rule_dirs = ["none"]', "none"),
        ("[rules.C-6]\nlimit = 1", "did you mean 'C-06'"),
        ("[rules.C-06]\nlimt = 1", "did you mean 'limit'"),
        ('[rules.C-06]\nlimit = "ten"', "must be number"),
        ('[[gates]]\nname = "a"\nrun = "make test"', "gates[0].run"),
        ('[[surfaces]]\npath = "INDEX.md"\nkind = "markdown"', "INDEX.md"),
        ('[[surfaces]]\npath = "README.md"\nkind = "md"', "use one of markdown"),
    ],
)
def test_bad_configuration_is_one_line(repo, config, named):
    error = repo.write({"auditor.toml": config}).refuses("audit", "--json", "-")
    assert named in error and error.count("\n") == 1


@pytest.mark.parametrize(
    "text",
    [
        '{"root_prompt": ',
        "",
        "[]",
        '{"root_prompt": {"path": "AGENTS.md", "lines": "5", "bytes": 1}}',
        '{"schema_version": 9, "known_findings": 0}',
    ],
)
def test_a_corrupt_baseline(repo, text):
    repo.write({"baseline/baseline.json": text})
    assert all("baseline.json" in repo.refuses(*command) for command in (["audit"], ["baseline", "update"]))
    assert repo.read("baseline/baseline.json") == text
