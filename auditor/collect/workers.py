"""Spreads the reading of skills over processes, when there is enough of it to pay for them."""

import gc
import os
import signal
import sys
from collections.abc import Iterator

import msgspec

from auditor.collect.inventory.owners import Owner
from auditor.collect.skill import SkillReader
from auditor.model.errors import InputError
from auditor.model.facts import SkillFacts
from auditor.system.progress import with_progress

_SKILLS_PER_WORKER = 60
_MOST_WORKERS = 8
_BATCH = 16

_reader: SkillReader


def read_skills(reader: SkillReader, skills: list[Owner], jobs: int | None, *, progress: bool) -> SkillFacts:
    batches = [skills[start : start + _BATCH] for start in range(0, len(skills), _BATCH)]
    workers = min(jobs or min(_cores(), _MOST_WORKERS, len(skills) // _SKILLS_PER_WORKER), len(batches))
    parts = _in_workers(reader, batches, workers) if workers > 1 else map(reader.read, batches)
    facts = SkillFacts.empty()
    read = list(with_progress(parts, len(batches), "Reading skills", wanted=progress))
    for part in sorted(read, key=lambda part: part.skills[0].folder or ""):
        facts.extend(part)
    return facts


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_workers(reader: SkillReader, batches: list[list[Owner]], workers: int) -> Iterator[SkillFacts]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # A spawned worker must not import from the audited tree, which may be the current folder.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    if sys.platform != "linux":
        os.environ["PYTHONSAFEPATH"] = "1"
    pool = ProcessPoolExecutor(workers, context, _start_worker, (reader,))
    try:
        # The heaviest first, so that no worker is left alone with one at the end.
        for encoded in pool.map(_read_batch, sorted(batches, key=reader.weight, reverse=True)):
            yield msgspec.msgpack.decode(encoded, type=SkillFacts)
    except BrokenProcessPool as error:
        raise InputError("a worker died while reading skills; try again, or with --jobs 1") from error
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(reader: SkillReader) -> None:
    import multiprocessing
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(2)

    global _reader
    _reader = reader
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()


def _read_batch(batch: list[Owner]) -> bytes:
    return msgspec.msgpack.encode(_reader.read(batch))
