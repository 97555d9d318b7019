"""The labels of the history chart."""

from xml.etree import ElementTree


def test_large_steps_are_labelled_however_close_and_a_tiny_one_is_not(repo):
    # So many points that two neighbours are closer than a label is wide.
    for size in (100, 3100, 752, 752, 752, 752, 752, 752, 773):
        repo.commit({"AGENTS.md": "x" * size})
    repo.run("history", "--svg", repo.out / "h.svg")
    steps = ElementTree.parse(repo.out / "h.svg").findall(".//{*}rect[@class='step']/../{*}text")
    commits = repo.git("log", "--reverse", "--format=%H").split()
    assert [label.text for label in steps] == [f"+3,000 {commits[1][:8]}", f"-2,348 {commits[2][:8]}"]
    assert abs(float(steps[0].get("y")) - float(steps[1].get("y"))) >= 11
