"""Stage 3: three roles vote, and two of three decide."""

from typing import Any

from auditor.evaluate.stages.panel import Panel, Question
from auditor.evaluate.stages.record import Item, Stage
from auditor.report.escapes import prose

_ROLES: dict[Any, str] = {
    "proposer": "Make the strongest honest case that the work meets its goal.",
    "devils_advocate": "Look for what would make the work fail its goal, however the criteria came out.",
    "synthesizer": "Weigh the other two votes against the work itself.",
}


def run_consensus(panel: Panel, acceptance: Stage, triggers: list[str]) -> Stage:
    found = "\n".join(f"- {item.mark}: {prose(item.name)} ({prose(item.detail)})" for item in acceptance.items)
    context = f"Consensus was called because: {', '.join(triggers)}.\n\n{found}"
    items: list[Item] = []
    for role in _ROLES:
        items.append(_vote(panel, role, context, items if role == "synthesizer" else []))
    marks = [item.mark for item in items]
    stage = Stage("consensus", "Stage 3: Consensus", items, figures={"triggers": triggers})
    stage.ends = "PENDING" if "OPEN" in marks else None if marks.count("APPROVE") >= 2 else "REJECTED"
    stage.recommendations = [f"Answer the {item.name}: {item.detail}" for item in items if item.mark == "REJECT"]
    return stage


def _vote(panel: Panel, role: Any, context: str, seen: list[Item]) -> Item:
    """`seen` are the votes that this role has to see first."""
    task = f"{_ROLES[role]} Then vote `APPROVE` or `REJECT`, with your reason.\n\n{context}"
    earlier = [f"- {item.name}: {item.mark}, {prose(item.detail)}" for item in seen]
    blank, needed = {"votes": {role: {"vote": None, "reason": None}}}, ("vote", "reason")
    question = Question(role, "\n".join([task, *earlier]), blank, [("votes", role, key) for key in needed])
    if any(item.mark == "OPEN" for item in seen):
        panel.unanswered.append(question)
        return Item("OPEN", role, "waits for the other votes")
    if not panel.settle(question):
        return Item("OPEN", role, "needs a vote and a reason")
    vote = panel.assessment.votes[role]
    return Item(vote.vote or "OPEN", role, vote.reason or "")
