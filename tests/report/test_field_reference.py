"""The page of fields shows what is published, and that is enough for the manual's own rules."""

import re

import pytest
from repositories import PROJECT

from auditor.model.tables import TABLES
from auditor.model.tables.published import PUBLISHED, published_fields

PAGES = "".join((PROJECT / f"references/{page}.md").read_text("utf-8") for page in ("recipes", "writing-rules"))
RULES = [block for block in re.findall(r"```toml.*?\n(.*?)```", PAGES, re.S) if re.search(r'^each = "', block, re.M)]


def test_the_page_has_the_published_fields_and_no_others(project):
    sections = project.run("rules", "--fields").stdout.split("\n## ")[2:]
    shown = {each.split()[0]: re.findall(r"^\| `(\w+)`", each, re.M) for each in sections}
    assert shown == {table: published_fields(table) for table in PUBLISHED}


@pytest.mark.parametrize("rule", RULES, ids=range(len(RULES)))
def test_the_manual_s_rules_use_only_published_fields(rule):
    table = re.search(r'^each = "(\w+)"', rule, re.M)[1]
    conditions = re.sub("'[^']*'", "", " ".join(re.findall(r'^(?:when|line|measure) = "(.*)"', rule, re.M)))
    used = {*re.findall(r"\w+", conditions), *re.findall(r"\{(\w+)\}", rule)}
    assert used & set(TABLES[table].row.__struct_fields__) <= {"path", "line", "folder", *published_fields(table)}
