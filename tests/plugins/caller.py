"""Stands in for a model that calls one tool. It runs inside the sandbox, as `caller.py CALL COMMAND...`.

CALL is the tool's name and input, as JSON. What the host sends back is printed.
"""

import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

PORT = 8124


class Caller(BaseHTTPRequestHandler):
    has_called = False

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        print(request, flush=True)
        if Caller.has_called or not json.loads(request).get("tools"):
            self.send_error(400)
            return
        Caller.has_called = True
        name, given = json.loads(sys.argv[1])
        usage = {"input_tokens": 1, "output_tokens": 1}
        events = {
            "message_start": {"message": {"id": "m", "role": "assistant", "model": "m", "content": [], "usage": usage}},
            "content_block_start": {"content_block": {"type": "tool_use", "id": "t", "name": name, "input": {}}},
            "content_block_delta": {"delta": {"type": "input_json_delta", "partial_json": json.dumps(given)}},
            "content_block_stop": {},
            "message_delta": {"delta": {"stop_reason": "tool_use"}, "usage": usage},
            "message_stop": {},
        }
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for kind, event in events.items():
            self.wfile.write(f"event: {kind}\ndata: {json.dumps(event | {'type': kind, 'index': 0})}\n\n".encode())

    def log_message(self, *_: object) -> None:
        """The request is the record."""


if __name__ == "__main__":
    Thread(target=ThreadingHTTPServer(("127.0.0.1", PORT), Caller).serve_forever, daemon=True).start()
    subprocess.run(sys.argv[2:], env=os.environ | {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{PORT}"})
