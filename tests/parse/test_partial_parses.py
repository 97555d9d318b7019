"""Only a part of a file is parsed where that is enough, and it must read as it does in the whole."""

import pytest
from repositories import ENTRY, GO, body, places


def test_a_heading_inside_a_fence_is_no_place_to_start(repo):
    assert places(repo.write(body("```python\nx = 1\n\n# A comment\nRead `references/gone.md`.\n```")).check()) == []
    assert places(repo.write(body("x = 1\n\n# A title\nRead `references/gone.md`.")).check()) == [f"L-11 {ENTRY}:8"]


def test_a_definition_inside_a_string_is_no_place_to_start(repo):
    script = 'TEXT = """\ndef shown():\n    from .gone import go\n\ndef other():\n    pass\n"""\n'
    assert places(repo.write({GO: script}).check()) == []
    assert places(repo.write({GO: script.replace('"""', "1")}).check()) == [f"L-15 {GO}:3"]


@pytest.mark.parametrize(
    "text",
    [
        "Read [it][a].\n\n[a]: gone.md",
        "Read <a href=gone.md>it</a>.",
        'Read <!-- not this --> <a href="gone.md">it</a>.',
    ],
)
def test_a_link_is_seen_however_it_is_written(repo, text):
    assert places(repo.write(body(text)).check()) == [f"L-09 {ENTRY}:5"]


def test_a_definition_further_down_makes_a_link_of_what_looks_like_a_path(repo):
    text = "Read [`references/gone.md`][a].\n\nMore.\n\n"
    assert places(repo.write(body(text)).check()) == [f"L-11 {ENTRY}:5"]
    assert places(repo.write(body(text + "[a]: https://example.com/gone.md")).check()) == []


def test_a_link_in_a_pre_element_is_only_shown(repo):
    assert places(repo.write(body('<pre class="a" src="gone.md">a</pre>')).check()) == []


@pytest.mark.parametrize("newer", ["", "type A[T = int] = T\n"])
def test_an_import_under_any_other_condition_is_needed(repo, newer):
    audit = repo.write({GO: f"import sys\nif len(sys.argv) > 1:\n    import lxml\n{newer}"}).check()
    assert places(audit) == [f"L-16 {GO}:3"]
