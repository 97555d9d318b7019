"""The `read_prompts` rows."""

from msgspec.structs import asdict

from auditor.judge.context import Context
from auditor.judge.coverage import of_read_prompts
from auditor.judge.hosts.profile import load_hosts
from auditor.model.tables import Coverage
from auditor.model.tables.hosts import PromptFile, ReadPrompt
from auditor.parse.names import basename


def join_read_prompts(context: Context) -> tuple[list[ReadPrompt], Coverage]:
    facts = context.facts
    if facts.has(PromptFile.table):
        return [ReadPrompt(**asdict(row)) for row in facts.rows(PromptFile)], of_read_prompts(facts)
    rows = [
        ReadPrompt(path=prompt.path, hosts=[id], bytes=prompt.bytes, bytes_in_all=prompt.bytes, plain=prompt.plain)
        for id, host in load_hosts().items()
        for prompt in facts.prompts
        if host.prompts and any(basename(path) in host.prompts.names for path in (prompt.path, *prompt.aliases))
    ]
    return rows, of_read_prompts(facts)
