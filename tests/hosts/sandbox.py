"""Runs a host where it can reach nothing: its own network, an empty environment and a scratch home.

Started as a script, this file is the part inside the namespace. It stands in for the model's server on the loopback
device, which is the only device there, refuses every request, and prints what it was sent.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import NamedTuple

PORT = 8123
SECONDS = 240
NAMESPACES = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]


class Run(NamedTuple):
    output: str
    errors: str
    requests: list[str]


def run_isolated(command: list[str], project: Path, home: Path, variables: dict[str, str]) -> Run:
    (home / "tmp").mkdir(parents=True, exist_ok=True)
    node = os.path.dirname(shutil.which("node") or sys.exit("node is not on PATH"))
    environment = {name: value.replace("$MOCK", f"http://127.0.0.1:{PORT}") for name, value in variables.items()}
    environment |= {"HOME": str(home), "TMPDIR": str(home / "tmp"), "PATH": f"{node}:/usr/sbin:/sbin:/usr/bin:/bin"}
    inner = [sys.executable, os.path.abspath(__file__), *command]
    done = subprocess.run([*NAMESPACES, *inner], cwd=project, env=environment, stdout=subprocess.PIPE, check=True)
    return Run(*json.loads(done.stdout))


def _beside_the_mock(command: list[str]) -> Run:
    requests: list[str] = []

    class Refusal(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            requests.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(400)
            self.end_headers()
            self.wfile.write(json.dumps({"error": {"type": "invalid_request_error", "message": "refused"}}).encode())

        def log_message(self, *_: object) -> None:
            """The request is the record."""

    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    Thread(target=ThreadingHTTPServer(("127.0.0.1", PORT), Refusal).serve_forever, daemon=True).start()
    # Files, not pipes: a host may leave a child that holds them open.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, timeout=SECONDS)
        output.seek(0)
        errors.seek(0)
        return Run(output.read().decode(errors="replace"), errors.read().decode(errors="replace"), requests)


if __name__ == "__main__":
    if os.getpid() != 1:
        sys.exit("this runs only as the first process of a namespace; see run_isolated")
    json.dump(_beside_the_mock(sys.argv[1:]), sys.stdout)
