import json
import shutil
import subprocess
import sys

import pytest
from editor_client import Client
from repositories import AUDITOR, ENTRY, GUIDE, body, gate, skill_text

DEAD = skill_text(body="🙂 [a](references/gone.md) and [b](references/guide.md#lost)")
IN_NEOVIM = """
local function wait_for(count)
  assert(vim.wait(30000, function() return #vim.diagnostic.get(0) == count end), "no diagnostics came")
end
local client = vim.lsp.start_client({ name = "auditor", cmd = vim.fn.json_decode(vim.env.SERVER), root_dir = "." })
vim.lsp.buf_attach_client(0, client)
vim.api.nvim_buf_set_lines(0, 4, 5, true, { "🙂 [a](references/gone.md)" })
wait_for(1)
local found = vim.diagnostic.get(0)[1]
local text = vim.api.nvim_buf_get_lines(0, found.lnum, found.lnum + 1, true)[1]
io.stdout:write(found.code, " ", text:sub(found.col + 1, found.end_col))
vim.api.nvim_buf_set_lines(0, 4, 5, true, { "🙂 [a](references/guide.md)" })
wait_for(0)
io.stdout:write(" cleared")
"""


@pytest.fixture
def editor(repo):
    with Client([*AUDITOR, "lsp"], env=repo.environment(), stderr=subprocess.DEVNULL) as client:
        yield client
    assert client.process.returncode == 0


def codes(editor, path):
    return [diagnostic["code"] for diagnostic in editor.shown(path)]


def test_unsaved_text_gets_what_check_would_say_of_it(repo, editor):
    before = repo.snapshot()
    editor.open(repo / ENTRY, DEAD)
    [shown] = editor.shown(repo / ENTRY)
    assert shown["range"] == {"start": {"line": 4, "character": 7}, "end": {"line": 4, "character": 25}}
    assert repo.snapshot() == before
    assert (shown["severity"], shown["message"]) == (1, repo.write({ENTRY: DEAD}).check()["findings"][0]["message"])
    editor.type(repo / ENTRY, skill_text())
    assert codes(editor, repo / ENTRY) == []


def test_columns_are_in_the_editors_units_whatever_the_path(repo, editor):
    for folder in ("a b", "c++", "指南", "50%25"):
        entry = repo.write({f"{folder}/alpha/SKILL.md": skill_text()}) / folder / "alpha/SKILL.md"
        editor.open(entry, DEAD)
        assert editor.shown(entry)[0]["range"]["start"] == {"line": 4, "character": 7}, folder


def test_columns_of_a_file_that_is_not_open(repo, editor):
    editor.open(repo.write({ENTRY: DEAD}) / GUIDE)
    assert editor.shown(repo / ENTRY)[0]["range"]["start"] == {"line": 4, "character": 7}


def test_the_editor_sends_whole_texts_and_a_line_separator_ends_no_line(repo, editor):
    assert editor.capabilities["textDocumentSync"]["change"] == 1
    editor.open(repo / ENTRY, skill_text(body="a\u2028b\n🙂 [a](references/gone.md)"))
    assert editor.shown(repo / ENTRY)[0]["range"]["start"] == {"line": 5, "character": 7}


def test_findings_go_with_the_last_open_file_of_their_skill(repo, editor):
    repo.write({ENTRY: DEAD})
    for path in (ENTRY, GUIDE):
        editor.open(repo / path)
    editor.close(repo / ENTRY)
    assert codes(editor, repo / ENTRY) == ["L-09"]
    editor.close(repo / GUIDE)
    assert codes(editor, repo / ENTRY) == []


def test_a_buffer_goes_when_it_is_closed_though_its_folder_is_gone(repo, editor):
    editor.open(repo / ENTRY, DEAD)
    assert codes(editor, repo / ENTRY) == ["L-09"]
    editor.disk_changed(repo.write({"skills/alpha": None}) / ENTRY)
    assert codes(editor, repo / ENTRY) == []
    editor.close(repo / ENTRY)
    editor.open(repo.fill() / GUIDE)
    assert codes(editor, repo / ENTRY) == []


def test_files_that_come_and_go_are_noticed(repo, editor):
    editor.open(repo / ENTRY, DEAD)
    assert codes(editor, repo / ENTRY) == ["L-09"]
    repo.write({"skills/alpha/references/gone.md": ""})
    editor.type(repo / ENTRY, DEAD + "[c](../beta/references/guide.md)\n")
    assert "L-09" not in codes(editor, repo / ENTRY)
    repo.write({"skills/beta/references": None})
    editor.disk_changed(repo / "skills")
    assert codes(editor, repo / ENTRY) == ["L-09"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs the executable bit")
def test_a_finding_in_another_file_is_shown_there_and_taken_back(repo, editor):
    script = repo.write({"skills/alpha/scripts/go.sh": "#!/bin/sh\n"}) / "skills/alpha/scripts/go.sh"
    editor.open(repo / ENTRY, skill_text(body="Run `./scripts/go.sh`."))
    assert codes(editor, script) == ["L-17"]
    editor.close(repo / ENTRY)
    assert codes(editor, script) == []


def test_a_file_that_was_never_saved(repo, editor):
    (repo / "skills/gamma").mkdir()
    editor.open(repo / "skills/gamma/SKILL.md", "# Gamma\n")
    editor.open(repo / "no/such/folder.md", "")
    assert codes(editor, repo / "skills/gamma/SKILL.md") == ["L-01"]
    editor.open(repo / ENTRY, skill_text(body="Read [this](new.md)."))
    editor.open(repo / "skills/alpha/new.md", "Read [it](${CLAUDE_SKILL_DIR}/references/gone.md).\n")
    assert codes(editor, repo / "skills/alpha/new.md") == ["L-10"]
    assert editor.messages == []


def test_a_broken_configuration_gives_one_message_and_no_gate_runs(repo, editor):
    repo.write({"auditor.toml": "exlude = []\n", **body("[a](gone.md)")})
    for path in (ENTRY, GUIDE):
        editor.open(repo / path)
    editor.tell("textDocument/didSave", {"textDocument": {"uri": (repo / GUIDE).as_uri()}})
    assert codes(editor, repo / ENTRY) == ["L-09"] and len(editor.messages) == 1 and "exlude" in editor.messages[0]
    repo.write({"auditor.toml": 'ignore = ["L-09"]\n' + gate("open('ran', 'w')")})
    editor.tell("textDocument/didSave", {"textDocument": {"uri": (repo / "auditor.toml").as_uri()}})
    assert codes(editor, repo / ENTRY) == [] and not (repo / "ran").exists()


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim")
def test_in_neovim(repo):
    (repo.out / "try.lua").write_text(IN_NEOVIM, "utf-8")
    env = repo.environment({"SERVER": json.dumps([*AUDITOR, "lsp"]), "HOME": str(repo.out)})
    words = ["nvim", "--headless", "--clean", "-n", ENTRY, "-c", f"luafile {repo.out}/try.lua", "-c", "qa!"]
    done = subprocess.run(words, cwd=repo.root, env=env, capture_output=True, text=True, timeout=120)
    assert done.stdout == "L-09 references/gone.md cleared", done.stderr
