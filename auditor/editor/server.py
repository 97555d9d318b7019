"""Speaks the Language Server Protocol for a session."""

import os
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from auditor.editor.session import News, Session
from auditor.model.findings import Finding
from auditor.parse.text import visible
from auditor.version import __version__

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class Server(LanguageServer):
    def __init__(self) -> None:
        # The library would apply a partial edit to lines that it splits at U+2028 too, as no editor does.
        super().__init__("auditor", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.session = Session(self._complain)
        # The editor's own name for each real path, which may go through a link.
        self._uris: dict[str, str] = {}

    def _complain(self, text: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Error, visible(text)))

    def path_of(self, uri: str) -> str | None:
        given = to_fs_path(uri) if uri.startswith("file:") else None
        if given is None:
            return None
        path = os.path.join(os.path.realpath(os.path.dirname(given)), os.path.basename(given))
        self._uris[path] = uri
        return path

    def publish(self, news: News) -> None:
        for path, findings in news.items():
            uri = self._uris.get(path) or Path(path).as_uri()
            lines = self.session.text_of(path).split("\n") if findings else []
            diagnostics = [self._diagnostic(lines, finding) for finding in findings]
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))

    def _diagnostic(self, lines: list[str], finding: Finding) -> types.Diagnostic:
        line = (finding.line or 1) - 1
        text, count_units = "".join(lines[line : line + 1]), self.workspace.position_codec.client_num_units
        columns = [count_units(text[: (column or 1) - 1]) for column in (finding.column, finding.end_column)]
        place = types.Range(*(types.Position(line, column) for column in columns))
        return types.Diagnostic(
            place, visible(finding.message), _SEVERITIES[finding.level], finding.criterion, source="auditor"
        )


def serve() -> None:
    server = Server()

    @server.feature(types.INITIALIZED)
    def watch(_: types.InitializedParams) -> None:
        workspace = server.client_capabilities.workspace
        if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
            every_file = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, every_file)
            server.client_register_capability(types.RegistrationParams([registration]))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def edited(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        if path := server.path_of(uri):
            server.publish(server.session.edited(path, server.workspace.get_text_document(uri).source))

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        if path := server.path_of(params.text_document.uri):
            server.publish(server.session.saved(path))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if path := server.path_of(params.text_document.uri):
            server.publish(server.session.closed(path))

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def disk_changed(params: types.DidChangeWatchedFilesParams) -> None:
        if any("/.git/" not in change.uri for change in params.changes):
            server.publish(server.session.disk_changed())

    # The library closes the stream that it is given.
    with server.session, open(os.dup(1), "wb") as output:
        server.start_io(stdout=output)
