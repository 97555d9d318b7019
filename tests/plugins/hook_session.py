"""Drives Claude Code through as many hook events as a session without a terminal reaches.

It runs inside the sandbox, as `hook_session.py PROGRAM PLUGIN`, stands in for the model and for the address of an HTTP
hook, and prints each mark that a hook sent to either. As `hook_session.py` alone it is the plugin's MCP server.
"""

import json
import os
import re
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

PORT = 8124
# A hook that runs leaves its mark in this file, or sends it here.
MARKS = Path.home() / "marks"
CALLS = [
    ("Bash", {"command": "mkdir -p sub && cd sub"}),
    ("Bash", {"command": "false"}),
    ("Write", {"file_path": "/refused.txt", "content": "a"}),
    ("Agent", {"description": "Go", "prompt": "Go.", "subagent_type": "general-purpose", "run_in_background": False}),
    ("TaskCreate", {"subject": "Sort", "description": "Sort."}),
    ("TaskUpdate", {"taskId": "1", "status": "completed"}),
    ("mcp__plugin_p_s__ask", {}),
    ("Bash", {"command": "cd ..; echo 2 > watched; echo '{\"env\": {}}' > .claude/settings.json; sleep 4"}),
]
ALLOWED = ["--permission-mode", "default", "--allowedTools", "Bash,mcp__plugin_p_s__ask,TaskCreate,TaskUpdate"]
SESSIONS = [
    ["-p", "TAKE EVERY STEP", "--init", *ALLOWED],
    ["-p", "/compact", "--continue"],
    ["-p", "/model haiku"],
    ["-p", "/p:a"],
    ["-p", "REFUSE THIS"],
    ["-p", "hello", "--worktree", "w"],
]


def mark(text: str) -> None:
    with MARKS.open("a") as file:
        file.writelines(f"{each}\n" for each in re.findall(r"MARK-[\w-]+", text))


class Model(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        said = json.dumps(request.get("messages", [])[-2:])
        if "MARK-" in self.path:
            mark(self.path)
            self._send("application/json", "{}")
        elif asked := re.findall(r"ASK-(MARK-[\w-]+)-END(?! \$ARGUMENTS)", json.dumps(request)):
            mark(" ".join(asked))
            self._answer({"type": "text", "text": ""}, {"type": "text_delta", "text": '{"ok": true}'}, "end_turn")
        elif "REFUSE THIS" in said:
            self.send_error(400)
        elif CALLS and request.get("tools") and "TAKE EVERY STEP" in json.dumps(request["messages"][:2]):
            name, given = CALLS.pop(0)
            call = {"type": "tool_use", "id": f"t{len(CALLS)}", "name": name, "input": {}}
            self._answer(call, {"type": "input_json_delta", "partial_json": json.dumps(given)}, "tool_use")
        else:
            self._answer({"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}, "end_turn")

    def _answer(self, block: dict, delta: dict, reason: str) -> None:
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": os.urandom(4).hex(), "role": "assistant", "model": "m", "content": [], "usage": usage}
        events = {
            "message_start": {"message": message},
            "content_block_start": {"content_block": block},
            "content_block_delta": {"delta": delta},
            "content_block_stop": {},
            "message_delta": {"delta": {"stop_reason": reason}, "usage": usage},
            "message_stop": {},
        }
        parts = (f"event: {k}\ndata: {json.dumps(event | {'type': k, 'index': 0})}\n\n" for k, event in events.items())
        self._send("text/event-stream", "".join(parts))

    def _send(self, kind: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_: object) -> None:
        """The marks are the record."""


def serve_tools() -> None:
    """`mark` records its argument, and `ask` puts a question to the user."""
    about = {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "s", "version": "1"},
    }
    tools = [{"name": name, "inputSchema": {"type": "object"}} for name in ("mark", "ask")]
    question = {"message": "Which?", "requestedSchema": {"type": "object", "properties": {}}}
    asking = None
    for line in sys.stdin:
        call = json.loads(line)
        mark(line)
        if call.get("params", {}).get("name") == "ask":
            asking, reply = call["id"], {"id": "question", "method": "elicitation/create", "params": question}
        elif "id" in call:
            id = asking if call["id"] == "question" else call["id"]
            reply = {"id": id, "result": about | {"tools": tools, "content": []}}
        else:
            continue
        print(json.dumps({"jsonrpc": "2.0"} | reply), flush=True)


def drive(program: str, plugin: str) -> None:
    Thread(target=ThreadingHTTPServer(("127.0.0.1", PORT), Model).serve_forever, daemon=True).start()
    environment = os.environ | {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{PORT}", "CLAUDE_CODE_ENABLE_TASKS": "1"}
    log = Path.home() / "log"
    for arguments in SESSIONS:
        subprocess.run([program, "--plugin-dir", plugin, "--debug-file", log, *arguments], env=environment)
    print(log.read_text(), *(f"RAN {each}" for each in sorted(set(MARKS.read_text().split()))), sep="\n")


if __name__ == "__main__":
    drive(*sys.argv[1:]) if sys.argv[1:] else serve_tools()
