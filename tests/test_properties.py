"""Seeded properties of what we parse ourselves."""

import ast
import re
import subprocess
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from repositories import Repository, skill_text

from auditor.collect.repository import collect
from auditor.evaluate.checklist.manifest import read_manifest
from auditor.evaluate.checklist.search import to_python
from auditor.judge.anchors import AnchorError, Disk, write_anchor
from auditor.judge.conditions import Scope
from auditor.judge.templates import shell_word
from auditor.model.errors import UnreadableError
from auditor.model.request import Request
from auditor.model.tables.skills import Key
from auditor.parse.frontmatter import read_frontmatter
from auditor.parse.markdown import Document, link_candidates
from auditor.parse.names import from_bytes
from auditor.parse.packages import STANDARD
from auditor.parse.python import read_imports
from auditor.parse.text import count_lines, normalise
from auditor.pipeline.rulebook import Rulebook


def soup(*pieces, most=25):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


YAML = soup(
    "---",
    "---\n",
    "\n",
    "name: a",
    "description: ",
    ": ",
    " #",
    "- ",
    "[",
    "]",
    "{",
    '"',
    "'",
    "|",
    "  ",
    "é",
    "\u2028",
    "\x85",
    "&a ",
    "*a",
    "? ",
    "\0",
    "\t",
    "!x ",
)
MARKDOWN = soup(
    *(
        "[a]",
        "(",
        ")",
        "](",
        "gone.md",
        "references/",
        "scripts/",
        "guide.md",
        "GUIDE.md",
        "go",
        "../",
        "./",
        "beta/",
        "`",
        "```\n",
        "\n",
        "\n\n",
        " ",
        ".",
        "*",
    ),
    *(
        "python ",
        "{baseDir}/",
        "é",
        "。",
        "%20",
        "\\",
        "<!--",
        "-->",
        "<a href=",
        '"',
        ">",
        "[a]: ",
        "#",
        "skills/alpha/",
        "~/",
        "|",
        "'",
        "\t",
        "&amp;",
    ),
)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Repository(tmp_path_factory.mktemp("properties").resolve() / "repo").fill()


@given(YAML)
def test_frontmatter_gives_a_line_of_the_file_and_ignores_line_ends(text):
    data = f"---\n{text}".encode()
    with suppress(UnreadableError):
        found = read_frontmatter(*normalise(data))
        assert all(
            1 <= line <= count_lines(data)
            for line in [found.line or 1, *(value.line for value in found.values.values())]
        )
        assert read_frontmatter(*normalise(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))) == found


@given(MARKDOWN)
def test_the_quick_test_for_links_misses_none(text):
    data = text.encode()
    candidates = list(link_candidates(data))
    for start, _, destination in Document(data).links:
        if destination.strip() and not destination.strip().startswith("#"):
            assert any(offset >= start and seen in (None, destination) for offset, seen in candidates)


PATHS = st.sampled_from(["references/gone.md", "references/GUIDE.md", "./scripts/go", "references/é.md"])
SENTENCES = st.builds(
    str.format, st.sampled_from(["[a]({})", "Read `{}`.", "Run `python {}`", '<a href="{}">a</a>']), PATHS
)


@settings(max_examples=30)
@given(st.lists(SENTENCES, min_size=1, max_size=3), MARKDOWN, st.integers(1, 3))
def test_references_have_true_evidence_and_blank_lines_change_no_fingerprint(shared, sentences, noise, blanks):
    text = "\n\n".join([*sentences, noise])
    rulebook = Rulebook(Request(root=str(shared.root), select=["C-08", "L-09", "L-11", "L-12"]))

    def findings(gap):
        shared.write({"skills/alpha/SKILL.md": skill_text(body=gap + text)})
        return rulebook.judge(collect(rulebook.request)).findings

    moved, found = findings("\n" * blanks), findings("")
    assert found and [(f.fingerprint, f.line + blanks) for f in found] == [(f.fingerprint, f.line) for f in moved]
    assert all(shared.shell(finding.evidence_cmd) == 0 for finding in found)


@given(MARKDOWN, st.sampled_from(["", "```sh\n# a\n\n# b\n```\n"]), MARKDOWN)
def test_skipping_the_top_of_a_page_changes_nothing_below(above, block, below):
    top = f"{above}\n{block}\n# Title\n".encode()
    data = top + below.encode()
    whole, part = Document(data), Document(data, since=len(top))
    assert all(whole.region_at(offset) == part.region_at(offset) for offset in range(len(top), len(data)))


@given(st.binary(min_size=1, max_size=12).filter(lambda name: b"\0" not in name))
def test_a_shell_word_is_the_same_bytes_to_sh(name):
    word = shell_word(from_bytes(name))
    if not re.search(rb"\xef[\x9e\x9f]", name):  # the private characters that carry stray bytes
        assert subprocess.run(["sh", "-c", f"printf %s {word}".encode()], capture_output=True).stdout == name


@given(
    st.builds(
        str.replace,
        st.sampled_from(["AGENTS.md", "skills/alpha", "skills/alpha/SKILL.md", "skills/beta/scripts/go.py"]),
        st.sampled_from(["/", "SKILL", "alpha", "no change"]),
        st.sampled_from(["/", "//", "/./", "/../", "skill", "beta", "\0"]),
    ),
    st.sampled_from([None, 1, 5, 6]),
)
@example("skills/beta/SKILL.md", 5)
def test_an_anchor_resolves_only_to_what_is_there(shared, path, line):
    real = {each.relative_to(shared.root).as_posix(): each for each in shared.root.rglob("*")}
    there = path in real and (line is None or (real[path].is_file() and line <= count_lines(real[path].read_bytes())))
    try:
        Disk(str(shared.root), []).anchor(write_anchor(path, line, None, unique=False), {})
    except AnchorError:
        assert not there
    else:
        assert there


CONDITIONS = st.recursive(
    st.sampled_from(
        [
            "chars < 3",
            "1 <= chars <= 4",
            "key == 'a'",
            "'a' in key",
            "key not in ['a', 'b']",
            "len(key) > chars",
            "plain",
            "chars != -1",
        ]
    ),
    lambda inner: st.tuples(st.sampled_from(["({} and {})", "({} or {})", "(not {} and {})"]), inner, inner).map(
        lambda p: p[0].format(*p[1:])
    ),
)


@given(CONDITIONS, st.text("ab", max_size=3), st.integers(0, 5), st.booleans())
def test_a_condition_means_what_it_means_in_python(condition, key, chars, plain):
    scope = Scope("keys", {}, {})
    closure = scope.expression(condition, "boolean")
    fields = {"key": key, "chars": chars, "plain": plain}
    assert scope.errors == [] and closure(Key(path="p", **fields)) == eval(condition, fields.copy())


TERMS = st.recursive(
    st.sampled_from(["key", "key", "chars", "'a'", "1", "['a']", "plain", "None"]),
    lambda inner: st.builds(str.format, st.sampled_from(["len({})", "lower({})", "-{}", "[{}]"]), inner),
    max_leaves=2,
)
COMPARISONS = ["{} == {}", "{} < {}", "{} in {}", "{} and {}", "startswith({}, {})", "matches({}, {})"]


@given(TERMS)
def test_a_condition_that_loads_never_raises(term):
    loaded = 0
    for form, other in product(COMPARISONS, ["key", "chars", "plain", "['a']", "'a'", term]):
        scope = Scope("keys", {}, {})
        closure = scope.expression(f"{form.format(term, other)} or plain", "boolean")
        if not scope.errors:
            loaded += 1
            assert closure(Key(path="p", key="a")) in (True, False)
    assert loaded or term not in ("key", "chars", "plain")


@given(
    soup(
        "import os\n",
        "import lxml\n",
        "from a import b\n",
        "import os, x\n",
        "def f():\n    pass\n",
        "def g(): import y\n",
        '"""\n',
        "@f\n",
        "x = 1; import z\n",
        "from q \\\n import r\n",
        "x = 1\n" * 9,
    )
)
def test_the_short_cut_finds_every_foreign_import(source):
    with suppress(SyntaxError):
        nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import | ast.ImportFrom)]
        expected = {(node.lineno, getattr(node, "module", alias.name)) for node in nodes for alias in node.names}
        found = {(each.line, each.module) for each in read_imports(source.encode())}
        assert {each for each in found if each[1] not in STANDARD} == {
            each for each in expected if each[1] not in STANDARD
        }


@given(
    soup("a", " | ", "|", " ", "é", "\\|", most=6),
    st.text("ab ", max_size=4),
    st.sampled_from(["x", "X"]),
    st.integers(1, 3),
)
def test_a_checklist_row_keeps_its_fields(pattern, note, tick, padding):
    row = f"- [{tick}] C-A{' ' * padding}| 1 | s | grep `{pattern}` f | 0 matches | EVIDENCE: e | NOTE: {note}"
    [read] = read_manifest(row).rows
    assert read[:6] == ("C-A", "ticked", f"grep `{pattern}` f", "0 matches", "e", note.strip())


@given(
    soup("a", "b", ".", ".*", "\\|a", "|", "(", "+", "?", "[ab]", "[^a]", "[[:digit:]]", "\\.", "{", most=5),
    st.text("ab|(+?.1{", max_size=5),
    st.booleans(),
)
def test_basic_patterns_match_as_grep_does(pattern, line, anchored):
    pattern = f"^{pattern}$" if anchored else pattern
    grep = subprocess.run(["grep", "-q", "-e", pattern], input=line + "\n", text=True).returncode
    assert bool(re.search(to_python(pattern, "basic"), line)) == (grep == 0)
