"""Opens a findings.json of any release. They all have version 1, and differ in the keys that they lack."""

import msgspec

from auditor.migrate.powers import migrate_powers
from auditor.migrate.versions import decode_versioned, objects_in, release_of
from auditor.model.findings import FINDINGS_VERSION, Audit


def open_findings(data: bytes, name: str, remedy: str) -> Audit:
    return decode_versioned(data, _decode, FINDINGS_VERSION, name, remedy)


def _decode(data: bytes, version: int) -> Audit:
    audit = msgspec.json.decode(data)
    audit.setdefault("written_by", release_of(audit.get("edition")))
    migrate_powers(audit)
    for finding in objects_in(audit.get("findings")):
        finding.setdefault("level", "warning" if finding.get("severity") == "MID" else "error")
        finding.setdefault("about", None)
    return msgspec.convert(audit, Audit)
