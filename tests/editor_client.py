"""The editor's side of the Language Server Protocol, as far as tests and the benchmark need it."""

import json
import subprocess
from pathlib import Path


class Client:
    def __init__(self, command, **options):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        self.diagnostics, self.messages, self._number = {}, [], 0
        answer = self.ask("initialize", {"processId": None, "rootUri": None, "capabilities": {}})
        self.capabilities = answer["result"]["capabilities"]
        self.tell("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.ask("shutdown", None)
        self.tell("exit", None)
        self.process.communicate(timeout=30)

    def tell(self, method, params, **rest):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        headers = dict(line.split(b": ") for line in iter(self.process.stdout.readline, b"\r\n"))
        message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        elif message.get("method") == "window/showMessage":
            self.messages.append(message["params"]["message"])
        return message

    def ask(self, method, params):
        """The server answers in order, so all that came before has then been dealt with."""
        self._number += 1
        self.tell(method, params, id=self._number)
        while (message := self.receive()).get("id") != self._number:
            pass
        return message

    def open(self, path, text=None):
        text = Path(path).read_text("utf-8-sig") if text is None else text
        document = {"uri": Path(path).as_uri(), "languageId": "markdown", "version": 1, "text": text}
        self.tell("textDocument/didOpen", {"textDocument": document})

    def type(self, path, text):
        document = {"uri": Path(path).as_uri(), "version": 2}
        self.tell("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def close(self, path):
        self.tell("textDocument/didClose", {"textDocument": {"uri": Path(path).as_uri()}})

    def disk_changed(self, path):
        self.tell("workspace/didChangeWatchedFiles", {"changes": [{"uri": Path(path).as_uri(), "type": 2}]})

    def shown(self, path):
        self.ask("workspace/executeCommand", {"command": "nothing"})
        return self.diagnostics.get(Path(path).as_uri(), [])
