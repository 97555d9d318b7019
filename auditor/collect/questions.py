"""A stand-in for the inventory that notes each question which a reader asks of it, so that it can be asked again."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from types import MethodType
from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.model.errors import UnreadableError
from auditor.system.tree import Tree

# The attributes that lead from the inventory to a value, and the arguments and keywords if that is called.
Question = tuple[tuple[str, ...], tuple[Any, ...] | None, tuple[tuple[str, Any], ...]]

# With these a reader can go to the disk unseen.
_WAYS_AROUND = ("root", "on_disk")


class Notebook:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self.watched: Any = _Watched(inventory, (), self)
        self.answers: dict[Question, object] = {}
        # What the present reader has asked, in order; None once it may have learnt something in another way.
        self.asked: dict[Question, None] | None = None

    def ask(self, question: Question, subject: Any) -> Any:
        _, arguments, keywords = question
        try:
            answer = subject if arguments is None else subject(*arguments, **dict(keywords))
        except (UnreadableError, KeyError) as error:
            self._note(question, (type(error), error.args))
            raise
        except Exception:
            self.asked = None
            raise
        self._note(question, answer)
        return answer

    def _note(self, question: Question, answer: object) -> None:
        try:
            if question not in self.answers:
                self.answers[question] = _compact(answer)
        except TypeError:  # an argument that cannot be a key
            self.asked = None
        if self.asked is not None:
            self.asked[question] = None

    def gives(self, question: Question, answer: object) -> bool:
        """Whether a question that was asked of another revision has the same answer here."""
        subject: Any = self._inventory
        for name in question[0]:
            subject = getattr(subject, name)
        if question not in self.answers:
            with suppress(Exception):  # the reader meets it again
                self.ask(question, subject)
        return question in self.answers and self.answers[question] == answer


def _compact(answer: object) -> object:
    """A file's content is not kept."""
    if type(answer) is tuple and answer and isinstance(answer[0], bytes):
        return sha256(answer[0]).digest(), *answer[1:]
    return answer


class _Watched:
    """The inventory, its listing, or one of their maps and sets. To look up one key is to depend on that key alone."""

    def __init__(self, real: Any, route: tuple[str, ...], notebook: Notebook) -> None:
        self.__dict__.update(_real=real, _route=route, _notebook=notebook)

    def __getattr__(self, name: str) -> Any:
        value, route, notebook = getattr(self._real, name), (*self._route, name), self._notebook
        if name in _WAYS_AROUND:
            notebook.asked = None
            return value
        if isinstance(self._real, dict | set) and name != "get":
            return getattr(self._whole(), name)
        if isinstance(value, Tree | dict | set):
            self.__dict__[name] = _Watched(value, route, notebook)
        elif isinstance(value, MethodType) or name == "get":
            self.__dict__[name] = partial(self._call, name)
        else:
            return notebook.ask((route, None, ()), value)
        return self.__dict__[name]

    def _call(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        if name == "get":  # whose default may be a list
            return self[arguments[0]] if arguments[0] in self else next(iter(arguments[1:]), None)
        return self._notebook.ask(((*self._route, name), arguments, (*keywords.items(),)), getattr(self._real, name))

    def _whole(self) -> Any:
        return self._notebook.ask((self._route, None, ()), self._real)

    def __hash__(self) -> int:
        """A function that is cached by inventory answers from all of it, and asks only the first time."""
        self._notebook.asked = None
        return id(self)

    def __contains__(self, key: object) -> bool:
        return bool(self._call("__contains__", key))

    def __getitem__(self, key: object) -> Any:
        return self._call("__getitem__", key)

    def __bool__(self) -> bool:
        return not isinstance(self._real, dict | set) or bool(self._whole())


def _on_the_whole(name: str) -> Callable[..., Any]:
    def operate(self: _Watched, *others: Any) -> Any:
        return getattr(self._whole(), name)(*(each._whole() if isinstance(each, _Watched) else each for each in others))

    return operate


for _name in ("iter", "reversed", "len", "eq", "le", "ge", "lt", "gt", "sub", "rsub", "and", "rand", "or", "ror"):
    setattr(_Watched, f"__{_name}__", _on_the_whole(f"__{_name}__"))
