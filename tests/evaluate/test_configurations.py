"""Stage 1 validates configuration files against their local schemas, and runs a security analysis."""

import json
import shutil

import pytest
from repositories import Executable

PORT = {"type": "object", "properties": {"port": {"type": "integer"}}, "additionalProperties": False}
SCHEMA = {"schemas/app.json": json.dumps(PORT)}


def stage_one(project, files):
    done = project.write({"a.py": "", **files}).run("evaluate", "--stage", "1", "-a", ".", "-o", project.out)
    return done.returncode, done.stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("app.json", '{"$schema": "./schemas/app.json", "port": PORT}'),
        ("conf/app.jsonc", '{"$schema": "../schemas/app.json", "port": PORT, // why\n}'),
        ("app.yaml", "# yaml-language-server: $schema=schemas/app.json\r\nport: PORT\r\n"),
        ("app.yml", "$schema: schemas/app.json\nport: PORT\n"),
        ("app.toml", "#:schema ./schemas/app.json\nport = PORT\n"),
    ],
)
def test_a_file_is_validated_against_the_schema_that_it_names(project, name, text):
    assert "[PASS] schema -- 1 file" in stage_one(project, {**SCHEMA, name: text.replace("PORT", "80")})[1]
    assert f"[FAIL] schema -- {name}: port: '80' is not" in stage_one(project, {name: text.replace("PORT", '"80"')})[1]


@pytest.mark.parametrize(
    ("named", "schema", "code", "shown"),
    [
        ("schemas/outer.json", {"$ref": "app.json"}, 1, "[FAIL] schema -- app.json: port"),
        ("schemas/outer.json", {"$id": "https://example.invalid/s/o.json", "$ref": "app.json"}, 1, "app.json: port"),
        ("schemas/outer.json", {"$ref": "#/$defs/a", "$defs": {"a": PORT}}, 1, "app.json: port"),
        ("schemas/outer.json#/$defs/a", {"$defs": {"a": PORT}}, 1, "app.json: port"),
        ("schemas/outer.json", {"$ref": "https://example.invalid/a.json"}, 0, "which is not in the project"),
        ("schemas/outer.json", {"$ref": "#"}, 0, "cannot be applied"),
        ("schemas/outer.json", {"type": "thing"}, 1, "is no JSON Schema"),
        ("schemas/outer.json", {"required": ["$schema"]}, 0, "[PASS] schema"),
        ("gone.json", {}, 1, "its schema gone.json does not exist"),
        ("node_modules/tool/schema.json", {}, 0, "is not installed"),
        ("../outside.json", {}, 0, "is outside the project"),
        ("https://example.invalid/a.json", {}, 0, "nothing is fetched"),
    ],
)
def test_where_the_schema_is(project, named, schema, code, shown):
    files = {**SCHEMA, "schemas/outer.json": json.dumps(schema), "app.json": json.dumps({"$schema": named, "port": ""})}
    exit_code, output = stage_one(project, files)
    assert (exit_code, shown in output) == (code, True), output


@pytest.mark.skipif(not shutil.which("ruff"), reason="ruff is not installed")
@pytest.mark.parametrize(("path", "mark"), [("run.py", "FAIL"), ("tests/data.py", "PASS")])
def test_python_that_runs_its_input(project, path, mark):
    absent = {f".venv/bin/{tool}": Executable("#!/bin/sh\nexit 127\n") for tool in ("mypy", "pytest")}
    assert f"[{mark}] security" in stage_one(project, {**absent, "pyproject.toml": "", path: "eval(input())\n"})[1]


@pytest.mark.parametrize(
    ("files", "tool", "shown"),
    [
        ({".bandit": "[bandit]\n"}, "bandit", "bandit -q -f custom -r ./a.py --ini .bandit"),
        ({".semgrep.yml": "rules: []\n"}, "semgrep", "semgrep scan --config .semgrep.yml"),
        ({".gitleaks.toml": ""}, "gitleaks", "gitleaks detect"),
        ({"package.json": '{"scripts": {"security": "x"}}'}, "npm", "npm run security"),
        ({".ouroboros/mechanical.toml": 'security = ".venv/bin/scan"'}, "scan", "scan exited 1"),
    ],
)
def test_the_projects_own_scanner_can_fail_the_stage(project, files, tool, shown):
    files = {**files, f".venv/bin/{tool}": Executable("#!/bin/sh\nexit 1\n")}
    assert f"[FAIL] security -- {shown}" in stage_one(project, files)[1]
