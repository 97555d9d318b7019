"""The programs that run a script, and the languages of blocks that hold commands."""

from auditor.parse.knowledge import load_knowledge

COMMANDS = load_knowledge("knowledge/commands")
SHELLS = frozenset(COMMANDS["shell_blocks"])
UNLABELLED = frozenset(["", "text", "txt", "plaintext"])
# A regular expression for the words before a script's path, such as `uv run --with rich `.
INTERPRETER = (
    rf"(?:{'|'.join(COMMANDS['shells'])}|(?!\.){COMMANDS['interpreters']})"
    r"(?: run)?(?: --with \S+)*(?: +-[-\w]+(?:=\S+)?)* +[\"']?"
)
