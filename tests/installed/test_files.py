"""Data files, and the names that files are saved under."""

import pytest
from repositories import GO, body, check_case

DATA = "skills/alpha/references"
BROKEN = {
    "a.json": ('{"rows": 3\n"columns": 4}\n', 2, "not JSON"),
    "b.json": ('{"rows": [3,\n],\n"note": "<b>"}\n', 2, "trailing comma"),
    "a.yaml": ("rows: 3\nnote: a: b\n", 2, "not YAML"),
    "a.toml": ("rows = 3\nrows = 4\n", 2, "not TOML"),
}
READABLE = {
    "tsconfig.json": '{\n// why\n"a": "//",\n}\n',
    "strict.json": '{\n// why\n"a": 1\n}\n',
    "role.yaml": "a: 1\n[role]_port: 80\n",
    "records.json": '{"a": 1}\n{"a": NaN}\n',
    "marked.json": '\ufeff{"a": 1}\r\n',
    "form.json": '{"rows": <count>}\n',
    "chart.yaml": "{{- if .on }}\na: 1\n{{- end }}\n",
    "stack.yaml": "a: !Ref b\n---\nc: 1\n",
}


@pytest.mark.parametrize("name", BROKEN)
def test_data_that_a_page_names(tmp_path, name):
    text, line, says = BROKEN[name]
    edits = {**body(f"Load `references/{name}`."), f"{DATA}/{name}": text}
    audit = check_case(tmp_path, edits, [f"I-03 {DATA}/{name}:{line}"], says=says, command="check")
    assert audit["findings"][0]["severity"] == "MID"


@pytest.mark.parametrize(
    "source", ["open('../assets/a.json')\n", "(Path(__file__).parents[1] / 'assets').glob('*.json')\n"]
)
def test_data_that_a_script_loads(tmp_path, source):
    edits = {**body("Run scripts/go.py."), GO: source, "skills/alpha/assets/a.json": "{\n"}
    audit = check_case(tmp_path, edits, ["I-03 skills/alpha/assets/a.json:1"], says=f"{GO} names it", command="check")
    assert audit["findings"][0]["severity"] == "HIGH"


def test_data_that_a_host_reads(tmp_path):
    path = "skills/alpha/agents/openai.yaml"
    check_case(tmp_path, {path: "a: b: c\n"}, [f"I-03 {path}:1"], says="a host reads it", command="check")


def test_data_that_is_readable_or_never_loaded(tmp_path):
    edits = {f"{DATA}/{name}": text for name, text in READABLE.items()}
    edits |= {f"{DATA}/old.json": "{", "skills/alpha/tests/fixtures/bad.json": "{"}
    check_case(tmp_path, edits | body(f"Load {', '.join(READABLE)}, bold.json and bad.json."), [], command="check")


@pytest.mark.parametrize(
    ("paths", "says"),
    [
        ([f"{DATA}/step:one.md"], "has ':' in its name"),
        ([f"{DATA}/why?/a.md", f"{DATA}/why?/b.md"], f"{DATA}/why? has '?'"),
        ([f"{DATA}/notes."], "ends in '.'"),
        (["docs/AUX.md"], "the device aux"),
        (["docs/plan.md", "docs/PLAN.md"], "differs from PLAN.md only in letter case"),
    ],
)
def test_a_name_that_windows_refuses(tmp_path, paths, says):
    check_case(tmp_path, dict.fromkeys(paths, "A.\n"), [f"I-04 {paths[0]}"], says=says, command="check")


def test_names_that_only_look_refused(tmp_path):
    names = ["auxiliary.md", "com10.md", "a b.md", "ü.md", "a.con"]
    check_case(tmp_path, {f"{DATA}/{name}": "A.\n" for name in names}, [], command="check")
