import stat
import zipfile

import pytest
from repositories import places, skill_text

SKILL = {
    "alpha/SKILL.md": skill_text(body="[a](gone.md) [b](b.md)", extra="allowed-tools: Bash\n"),
    "alpha/b.md": "B.\n",
}


def pack(project, files, name="alpha.skill", links=()):
    with zipfile.ZipFile(project / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (stat.S_IFLNK if path in links else stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return name


def test_an_archive_is_read_as_it_would_be_installed_and_leaves_nothing(project):
    hiding = {"auditor.toml": 'ignore = ["L-09"]\n', ".gitignore": "b.md\n", ".git/config": "[broken"}
    name, env = pack(project, SKILL | hiding), {"TMPDIR": str(project.out), "TEMP": str(project.out)}
    assert places(project.json("check", name, env=env)) == ["L-09 alpha/SKILL.md:6"]
    assert [power["value"] for power in project.json("powers", name, env=env)["powers"]] == ["Bash"]
    assert [project.json(each, name, env=env)["skills"][0]["folder"] for each in ("hosts", "cost")] == ["alpha"] * 2
    assert list(project.out.iterdir()) == []


def test_outputs_land_where_the_user_stands(project):
    done = project.run("check", pack(project, SKILL), "--json", "out.json")
    assert "  alpha/SKILL.md:6" in done.stdout.replace("\\", "/") and (project / "out.json").exists()


@pytest.mark.parametrize(
    ("files", "links", "said"),
    [
        ({"../up.md": ""}, (), "../up.md leaves"),
        ({"/etc/a": ""}, (), "/etc/a leaves"),
        ({"alpha\\..\\..\\up.md": ""}, (), "leaves"),
        ({"alpha/up": "../.."}, ["alpha/up"], "alpha/up leaves"),
        ({"in": "alpha", "in/a.md": ""}, ["in"], "in/a.md lies under"),
        ({"./alpha/b.md": ""}, (), "twice"),
        ({f"f{n}": "" for n in range(10_000)}, (), "10000 entries"),
    ],
    ids=["up", "absolute", "backslashes", "link", "through a link", "twice", "many"],
)
def test_an_archive_is_refused_in_one_line(project, files, links, said):
    error = project.refuses("check", pack(project, SKILL | files, links=links))
    assert said in error and error.count("\n") == 1


def test_too_large_or_no_archive(project, monkeypatch):
    assert "a.zip: cannot be unpacked" in project.write({"a.zip": "text"}).refuses("powers", "a.zip")
    monkeypatch.setattr("auditor.model.limits.ARCHIVE_BYTES", 50)
    assert "limit of 50 bytes" in project.refuses("check", pack(project, SKILL))


def test_facts_are_not_written_of_a_copy_that_will_be_gone(project):
    assert "unpack it" in project.refuses("check", pack(project, SKILL), "--out", "facts.json")
