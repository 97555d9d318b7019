"""Only a part of a file is parsed where that is enough, and it must read as it does in the whole."""

from repositories import ENTRY, GO, body, places


def test_a_heading_inside_a_fence_is_no_place_to_start(repo):
    assert places(repo.write(body("```python\nx = 1\n\n# A comment\nRead `references/gone.md`.\n```")).check()) == []
    assert places(repo.write(body("x = 1\n\n# A title\nRead `references/gone.md`.")).check()) == [f"L-11 {ENTRY}:8"]


def test_a_definition_inside_a_string_is_no_place_to_start(repo):
    script = 'TEXT = """\ndef shown():\n    from .gone import go\n\ndef other():\n    pass\n"""\n'
    assert places(repo.write({GO: script}).check()) == []
    assert places(repo.write({GO: script.replace('"""', "1")}).check()) == [f"L-15 {GO}:3"]
