"""The page names its repository and commit, and nothing of the machine or of a credential."""

import re
import shutil

import pytest
from repositories import GUIDE, Repository, complete_skill

REMOTES = {
    "https://example.com/us/shop.git": "us/shop",
    "https://me:SECRET@example.com:8443/group/us/shop/": "us/shop",
    "https://SECRET@example.com/shop": "shop",
    "git@example.com:us/shop.git": "us/shop",
    "ssh://git@example.com/us/shop.js.git": "us/shop.js",
    "https://me:SECRET/SECRET@example.com/shop": "repo",
    "https://example.com/us/shop?token=SECRET": "repo",
    "git@example.com:/home/SECRET/shop": "repo",
    "/home/SECRET/shop": "repo",
    "file:///home/SECRET/shop": "repo",
    "../SECRET/shop": "repo",
    "C:/SECRET/shop": "repo",
}


def page(repo, *arguments):
    return repo.run("check", *arguments, "--html", "-").stdout


def heading(html):
    return re.search("<h1>(.*)<small>(.*)</small></h1>", html).groups()


@pytest.mark.parametrize("address", REMOTES)
def test_only_the_end_of_a_network_address_is_a_name(repo, address):
    repo.commit().git("remote", "add", "origin", address)
    html = page(repo)
    assert heading(html) == (REMOTES[address], f" on commit {repo.git('rev-parse', 'HEAD')[:12]}")
    assert "SECRET" not in html and str(repo.root.parent) not in html


def test_a_folder_is_named_only_if_the_commit_has_it(repo):
    repo.commit(complete_skill("<kit>/one")).git("remote", "add", "origin", "https://example.com/us/shop")
    assert heading(page(repo, "--repo-root", "<kit>"))[0] == "us/shop/&lt;kit&gt;"
    assert heading(page(repo.write(complete_skill("downloads/two")), "--repo-root", "downloads")) == (
        "downloads",
        "",
    )


def test_a_checkout_gives_the_same_bytes_anywhere(repo, tmp_path):
    other = Repository(tmp_path / "elsewhere" / "repo")
    shutil.copytree(repo.commit().root, other.root, dirs_exist_ok=True)
    assert page(repo) == page(other)


@pytest.mark.parametrize("edits", [{GUIDE: "Edited.\n"}, {GUIDE: None}, {"new.md": "New.\n"}])
def test_uncommitted_edits_are_named(repo, edits):
    assert heading(page(repo.commit().write(edits)))[1].endswith(", with uncommitted edits")


def test_an_earlier_page_is_no_edit(repo):
    repo.commit().run("check", "--html", "page.html")
    assert page(repo) == repo.read("page.html")


def test_looking_for_edits_runs_no_filter(repo):
    repo.commit({".gitattributes": "*.md filter=mark\n"}).git("config", "filter.mark.clean", "touch ran; cat")
    page(repo.write({GUIDE: "# Guido\n"}))
    assert not (repo / "ran").exists()
