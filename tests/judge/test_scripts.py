"""Scripts: their syntax, their imports and how they start, with evidence run before and after the mend."""

import pytest
from repositories import (
    GO,
    Executable,
    body,
    check_case,
    places,
)

SH = "skills/alpha/scripts/go.sh"


FIRING = {
    "an escape in a field": ({GO: """x = f"{'\\n'.join([])}"\nimport lxml\n"""}, f"L-16 {GO}:2", "lxml"),
    "an escape in code": ({GO: """x = 1\ny = f"{x\\n}"\n"""}, f"L-14 {GO}:2", ""),
    "syntax": ({GO: "print(1)\ndef broken(:\n"}, f"L-14 {GO}:2", ""),
    "syntax after newer syntax": ({GO: "type A = int\n\nprint 'a'\n"}, f"L-14 {GO}:3", ""),
    "syntax far below the imports": (
        {GO: "import os\ndef f():\n" + "    pass\n" * 50 + "x = (\n"},
        f"L-14 {GO}:53",
        "",
    ),
    "sibling's module": (
        {GO: "import row_tools\n", "skills/beta/scripts/row_tools.py": ""},
        f"L-15 {GO}:1",
        "skills/beta",
    ),
    "relative": ({GO: "from .gone import x\n"}, f"L-15 {GO}:1", ".gone"),
    "undeclared": (
        {GO: "import json\nimport lxml.etree\nimport lxml\n", "skills/alpha/z.py": "import lxml\n"},
        f"L-16 {GO}:2",
        "lxml",
    ),
    "distribution": ({GO: "def f():\n" + "    pass\n" * 9 + "def g(): import cv2\n"}, f"L-16 {GO}:11", "opencv-python"),
    "in newer syntax": (
        {GO: '"""import lxm"""\ntype A = int\ntry:\n    import bs4\nexcept ImportError:\n    pass\nimport yaml\n'},
        f"L-16 {GO}:7",
        "PyYAML",
    ),
    "a package, not the sibling's": ({GO: "import pptx\n", "skills/beta/pptx.py": ""}, f"L-16 {GO}:1", "python-pptx"),
    "CR": ({SH: Executable("#!/bin/sh\r\nexit 0\r\n")}, f"L-17 {SH}:1", "CR"),
    "no bit": ({**body("```sh\n./scripts/go.sh now\n```"), SH: "#!/bin/sh\n"}, f"L-17 {SH}", "chmod +x"),
    "a lone CR": ({GO: "x = 1\ry = 2\rimport numpy\r"}, f"L-16 {GO}:1", "numpy"),
    "a script in UTF-16": ({GO: "x = 1\n".encode("utf-16")}, f"L-14 {GO}", ""),
    "after a cd": ({**body("```sh\ncd scripts && ./go.sh\n```"), SH: "#!/bin/sh\n"}, f"L-17 {SH}", ""),
    "a sibling's scripts": (
        {GO: "from scripts.util import x\n", "skills/beta/scripts/util.py": ""},
        f"L-15 {GO}:1",
        "scripts.util",
    ),
}

QUIET = {
    "a namespace package": {GO: "import google.protobuf\n", "skills/alpha/requirements.txt": "protobuf\n"},
    "a declared encoding": {GO: "# coding: latin-1\nx = 'é'\n".encode("latin-1")},
    "comes with a declared package": {**body("Needs boto3."), GO: "import botocore\n"},
    "a bridge's modules": {**body("Needs uno."), GO: "from com.sun.star.util import Date\n"},
    "a product's name": {**body("Needs OpenCV and BeautifulSoup."), GO: "import cv2, bs4\n"},
    "newer Python": {GO: 'type Rows = list[str]\nprint(f"{"a"}")\n'},
    "standard modules of any Python": {
        GO: "from __future__ import annotations\nimport distutils, imp, tomllib, annotationlib\n"
    },
    "declared and guarded": {
        GO: (
            '# /// script\n# dependencies = ["PyYAML>=6"]\n# ///\nimport yaml\n'
            "try:\n    import lxml\nexcept ImportError:\n    pass\n"
        )
    },
    "mentioned": {**body("Needs Pillow."), GO: "from PIL import Image\n"},
    "own modules": {
        GO: "import lib.rows\nfrom . import near\n",
        "skills/alpha/lib/rows.py": "",
        "skills/alpha/scripts/near.py": "",
    },
    "through sh": {**body("Run `sh scripts/go.sh`, or `bash ./scripts/go.sh`."), SH: "#!/bin/sh\n"},
    "a quoted path": {**body('Its path is `"${CLAUDE_SKILL_DIR}/scripts/go.sh"`.'), SH: "#!/bin/sh\n"},
    "CR through python": {GO: "#!/usr/bin/env python3\r\nprint(1)\r\n"},
    "told to chmod": {**body("```sh\nchmod +x scripts/go.sh\n./scripts/go.sh\n```"), SH: "#!/bin/sh\n"},
}


@pytest.mark.parametrize("name", FIRING)
def test_fires(tmp_path, name):
    edits, place, says = FIRING[name]
    check_case(tmp_path, edits, [place], says=says)


@pytest.mark.parametrize("name", QUIET)
def test_is_quiet(tmp_path, name):
    check_case(tmp_path, QUIET[name], [])


@pytest.mark.parametrize(
    ("files", "autocrlf", "fires"),
    [
        ({}, "true", False),
        ({".gitattributes": "*.sh text eol=lf\n"}, "false", False),
        ({".gitattributes": "*.sh -text\n"}, "true", True),
        ({}, "false", True),
    ],
)
def test_a_carriage_return_ships_unless_git_takes_it_out(repo, files, autocrlf, fires):
    repo.commit({SH: Executable("#!/bin/sh\n"), **files}).write({SH: Executable("#!/bin/sh\r\n")})
    repo.git("config", "core.autocrlf", autocrlf)
    assert places(repo.audit()) == [f"L-17 {SH}:1"] * fires


def test_a_sample_that_does_not_parse_is_only_advice(tmp_path):
    path = "skills/alpha/examples/form.py"
    audit = check_case(tmp_path, {path: "def broken(:\n"}, [f"L-14 {path}:1"])
    assert audit["findings"][0]["severity"] == "MID"


def test_a_helper_needs_its_packages_only_if_something_uses_it(tmp_path):
    helper = "skills/alpha/scripts/office/checks/base.py"
    edits = {helper: "import lxml\n", "skills/alpha/scripts/office/checks/__init__.py": "from .base import a\n"}
    edits["skills/alpha/scripts/office/check.py"] = "from checks import a\n"
    check_case(tmp_path / "unused", edits, [])
    check_case(tmp_path / "used", edits | body("Run `python scripts/office/check.py`."), [f"L-16 {helper}:1"])


def test_a_package_of_a_family_brings_the_shared_ones(tmp_path):
    edits = {GO: "import alibabacloud_tea_util\n"}
    check_case(tmp_path / "declared", edits | body("Run `pip install alibabacloud_ecs20140526`."), [])
    check_case(tmp_path / "named", edits | body("For alibabacloud."), [f"L-16 {GO}:1"])


def test_undeclared_packages_of_one_skill_have_one_cause(tmp_path):
    audit = check_case(tmp_path, {GO: "import lxml\nimport rich\n"}, [f"L-16 {GO}:1", f"L-16 {GO}:2"])
    assert {finding["cause"] for finding in audit["findings"]} == {"skills/alpha"}
