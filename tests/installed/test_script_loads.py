"""What JavaScript, TypeScript and shell scripts load, each case with its evidence run before and after the mend."""

import pytest
from repositories import GO, body, check_case

SCRIPTS = "skills/alpha/scripts"
MJS, CJS, TS, SH = (f"{SCRIPTS}/sort.{ending}" for ending in ("mjs", "cjs", "ts", "sh"))
PLUGIN = {"tool/.claude-plugin/plugin.json": '{"name": "tool"}', "tool/commands/go.md": "Go on with a.js.\n"}
HERE = 'HERE="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\n'

FIRING = {
    "an import": ({MJS: "// import './old.mjs';\nimport {\n  a,\n} from './gone.mjs';\n"}, f"{MJS}:4", "./gone.mjs"),
    "an export": ({TS: "export * from './gone';\n"}, f"{TS}:1", "./gone does not exist"),
    "a require": ({CJS: "const a = require('./gone');\nrequire('./gone');\n"}, f"{CJS}:1", "./gone"),
    "a dynamic import": ({MJS: "await import(`./gone.mjs`);\n"}, f"{MJS}:1", "./gone.mjs"),
    "beside JSX": (
        {f"{SCRIPTS}/a.jsx": "const a = <p>It's</p>;\nimport './b';\n", **body("Run `bun scripts/a.jsx`.")},
        f"{SCRIPTS}/a.jsx:2",
        "./b",
    ),
    "letter case": ({CJS: "require('./Rank');\n", f"{SCRIPTS}/rank.js": ""}, f"{CJS}:1", "probably ./rank.js"),
    "Node guesses nothing": ({MJS: "import './rank';\n", f"{SCRIPTS}/rank.mjs": ""}, f"{MJS}:1", "probably ./rank.mjs"),
    "outside the skill": ({CJS: "require('../../../lib/a');\n", "lib/a.js": ""}, f"{CJS}:1", "is lib/a.js, which"),
    "above the root": ({CJS: "require('../../../../a');\n"}, f"{CJS}:1", "does not exist"),
    "ignored": ({MJS: "import './a.mjs';\n", f"{SCRIPTS}/a.mjs": "", ".gitignore": "a.mjs\n"}, f"{MJS}:1", "ignored"),
    "a module of a script": (
        {CJS: "require('../lib/a');\n", "skills/alpha/lib/a.js": "require('./b');\n"},
        "skills/alpha/lib/a.js:1",
        "./b",
    ),
    "run by a command": (
        {**body("Run `node src/a.js`."), "skills/alpha/src/a.js": "require('./b');\n"},
        "skills/alpha/src/a.js:1",
        "./b",
    ),
    "a plugin's": ({**PLUGIN, "tool/hooks/a.js": "require('./b');\n"}, "tool/hooks/a.js:1", "./b"),
    "sourced": ({SH: f'{HERE}ROOT="$HERE/.."\n. "${{ROOT}}/lib/a.sh"\n'}, f"{SH}:3", "${ROOT}/lib/a.sh"),
    "run from outside": ({SH: 'bash "$(dirname "$0")/../../../a.sh"\n', "a.sh": ""}, f"{SH}:1", "is a.sh, which"),
}

PASSING = {
    "TypeScript's names": {
        TS: "import './order.js';\nimport './rank';\nimport raw from './go.py?raw';\nconst a = <number>1;\n",
        f"{SCRIPTS}/order.ts": "",
        f"{SCRIPTS}/rank/index.ts": "",
    },
    "types": {TS: "import type { A } from './gone';\nlet b: import('./gone').B;\nlet c: typeof import('./gone');\n"},
    "strings and comments": {MJS: "/* import './a.js' */\nconst b = `import c from './c.js'`;\nArray.from('./d');\n"},
    "a computed path": {CJS: "require('./lang/' + name);\nrequire(`./${name}`);\n"},
    "guarded": {CJS: "try { require('./a'); } catch {}\nimport('./b').catch(() => 0);\n"},
    "built": {MJS: "import '../dist/a.js';\nimport './local.js';\n", ".gitignore": "local.js\n"},
    "under Bun": {MJS: "#!/usr/bin/env bun\nimport './rank';\n", f"{SCRIPTS}/rank.mjs": ""},
    "a component that nothing runs": {f"{SCRIPTS}/Page.tsx": "import './theme';\n"},
    "a piece to copy": {"skills/alpha/references/Button.tsx": "import './theme';\n"},
    "a test": {f"{SCRIPTS}/sort.test.js": "require('../../../lib/a');\n"},
    "a library that ships": {SH: f'{HERE}source "$HERE/lib.sh"\n', f"{SCRIPTS}/lib.sh": ""},
    "an environment that it makes": {SH: f'{HERE}ENV="$HERE/venv"\nsource "$ENV/bin/activate"\n'},
    "a tested file": {SH: f'{HERE}if [ -f "$HERE/env.sh" ]; then\n  . "$HERE/env.sh"\nfi\n'},
    "a script that is being written": {SH: f'{HERE}cat > a <<EOF\nsource "$HERE/b.sh"\nEOF\nsource "$HOME/c.sh"\n'},
}


@pytest.mark.parametrize(("edits", "place", "says"), FIRING.values(), ids=FIRING)
def test_a_file_that_is_not_installed(tmp_path, edits, place, says):
    edits = body("The tools are in `scripts/`.") | edits
    audit = check_case(tmp_path, edits, [f"I-01 {place}"], "--select", "I", says=says, command="check")
    assert audit["findings"][0]["severity"] == "HIGH"


@pytest.mark.parametrize("edits", PASSING.values(), ids=PASSING)
def test_loads_that_work(tmp_path, edits):
    check_case(tmp_path, edits, [], "--select", "I", command="check")


def test_another_skills_file_is_only_advice(tmp_path):
    edits = {SH: f'{HERE}. "$HERE/../../beta/lib.sh"\n', "skills/beta/lib.sh": "", "skills/beta/row_tools.py": ""}
    edits[GO] = "import sys\nsys.path.append('/opt/.claude/skills/beta')\nimport row_tools\n"
    audit = check_case(tmp_path, edits, [f"I-01 {SH}:2", f"L-15 {GO}:3"], command="check")
    assert {finding["severity"] for finding in audit["findings"]} == {"MID"}


def test_a_module_that_is_never_imported(tmp_path):
    source = '"""Not sys.argv."""\nimport json\n\ndef rows():\n    return os.listdir()\n'
    check_case(tmp_path, {GO: source}, [f"I-09 {GO}:5"], says="Add `import os`", command="check")


@pytest.mark.parametrize(
    "source",
    [
        "import json, os\nos.getcwd()\n",
        "import json, os.path\nos.getcwd()\n",
        "from os.path import join\njoin('a').os.sep\n",
        "from glob import *\nos.getcwd()\n",
        "for time in []:\n    time.hour\n",
    ],
)
def test_a_name_that_is_bound(tmp_path, source):
    check_case(tmp_path, {GO: source}, [], command="check")
