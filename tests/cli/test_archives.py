import random
import stat
import sys
import zipfile

import pytest
from repositories import Executable, marketplace, places, skill_text

SKILL = {
    "alpha/SKILL.md": skill_text(body="[a](gone.md) [b](b.md)", extra="allowed-tools: Bash\n"),
    "alpha/b.md": "B.\n",
}


def pack(project, files, name="alpha.skill", links=(), *, system=3, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(project / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system = system
            entry.external_attr = (stat.S_IFLNK if path in links else stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, text, method)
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


@pytest.mark.parametrize("beside", [{}, {"__MACOSX/shop-main/._README.md": "", ".DS_Store": ""}])
def test_a_sole_top_folder_is_the_root(project, beside):
    files = {f"shop-main/{path}": text for path, text in (SKILL | marketplace({"source": "./gone"})).items()}
    name = pack(project, files | beside, "shop.zip")
    assert {each["path"] for each in project.check(name)["findings"]} == {"alpha/SKILL.md", *marketplace()}
    assert "Run in shop-main, once shop.zip is unpacked" in project.run("check", name).stdout


@pytest.mark.parametrize("top", [".claude/skills", "skills"])
def test_a_top_folder_whose_name_counts_is_kept(project, top):
    name = pack(project, {f"{top}/{path}": text for path, text in SKILL.items()}, "a.zip")
    assert project.check(name)["skills"] == [f"{top}/alpha"]


def test_names_are_utf_8_without_the_flag(project):
    files = {"alpha/SKILL.md": skill_text(body="[a](指南.md)"), "alpha/123456.md": "A.\n"}
    archive = project / pack(project, files)
    archive.write_bytes(archive.read_bytes().replace(b"123456.md", "指南.md".encode()))
    assert places(project.check(archive.name)) == []


RUN_DIRECTLY = {"alpha/SKILL.md": skill_text(body="Run `./go.sh`."), "alpha/go.sh": "#!/bin/sh\n"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs the executable bit")
@pytest.mark.parametrize(("system", "expected"), [(3, ["L-17 alpha/go.sh"]), (0, [])], ids=["Unix", "Windows"])
def test_only_an_archive_with_modes_can_lack_the_executable_bit(project, system, expected):
    never_run = {"alpha/rows.py": "#!/usr/bin/env python3\r\n"}
    assert places(project.check(pack(project, RUN_DIRECTLY | never_run, system=system))) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="needs the executable bit")
@pytest.mark.parametrize(("kind", "expected"), [(str, ["L-17 alpha/go.sh"]), (Executable, [])])
def test_an_archive_from_git_has_the_commits_modes(project, kind, expected):
    project.commit(RUN_DIRECTLY | {"alpha/go.sh": kind("#!/bin/sh\n")})
    project.git("archive", "--prefix=shop-main/", "-o", "shop.zip", "HEAD")
    assert places(project.check("shop.zip")) == expected


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_corrupt_archive_is_bad_input(project, method):
    archive, chance = project / pack(project, SKILL, method=method), random.Random(method)
    whole, content_start = archive.read_bytes(), 30 + len("alpha/SKILL.md")
    for place in chance.sample(range(content_start + 10, content_start + 50), 4):
        archive.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        assert project.refuses("check", archive.name).startswith("auditor: alpha.skill: cannot be unpacked: ")


def test_an_empty_archive_is_named(project):
    assert project.refuses("check", pack(project, {})) == "auditor: alpha.skill: holds no file\n"
