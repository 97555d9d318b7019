"""Times the language server from a keystroke to its diagnostics.

python tests/benchmark/editor.py TREE
"""

import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from editor_client import Client

SKILLS, KEYSTROKES = 20, 15


def main():
    entries = sorted(Path(sys.argv[1]).resolve().glob("skills/*/SKILL.md"))
    times = []
    with Client([sys.executable, "-P", "-m", "auditor", "lsp"]) as client:
        for entry in entries[:: max(1, len(entries) // SKILLS)]:
            text = entry.read_text("utf-8-sig")
            client.open(entry)
            while client.receive()["params"].get("uri") != entry.as_uri():
                pass
            for count in range(1, KEYSTROKES + 1):
                began = time.perf_counter()
                client.type(entry, text + "\nSee [it](references/gone.md)."[-2 * count :])
                while client.receive()["params"].get("uri") != entry.as_uri():
                    pass
                times.append(1000 * (time.perf_counter() - began))
    median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{len(times)} keystrokes: {median:.1f} ms at the median, {high:.1f} ms at the 95th percentile")


if __name__ == "__main__":
    main()
