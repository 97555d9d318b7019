"""What a release wrote keeps opening. Each folder of stored/ is one version's output for the sample: never edit one."""

import json
import shutil

import pytest
from repositories import PROJECT


@pytest.mark.parametrize("stored", sorted((PROJECT / "tests/stored").iterdir()), ids=lambda folder: folder.name)
def test_stored_files_open_whole(project, stored):
    shutil.copytree(PROJECT / "tests/sample", project.root, dirs_exist_ok=True)
    assert "1 dismissed" in project.run("baseline", "adjudicate", stored / "report.md").stdout
    project.write({"baseline/baseline.json": (stored / "baseline.json").read_bytes()})
    then = json.loads((stored / "findings.json").read_text("utf-8"))["findings"]
    for now in (project.json("judge", "--facts", stored / "facts.json", "--repo-root", "."), project.audit()):
        assert [(f["fingerprint"], f["status"]) for f in now["findings"]] == [
            (f["fingerprint"], f["status"]) for f in then
        ]
    assert project.json("diff", stored / "findings.json")["changes"] == []
