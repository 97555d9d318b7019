PYTHON ?= python3
VENV ?= .venv
HOSTS ?= $(HOME)/.cache/auditor-hosts
WINDOWS ?= $(HOME)/.cache/auditor-windows
BIN := $(VENV)/bin

.PHONY: demo test lint docs mutate benchmark hosts compare precision windows

demo: $(VENV)/has-auditor
	@# The sample has defects, so 1 is the right exit code.
	cd tests/sample && $(abspath $(BIN))/auditor audit --gates; test $$? -eq 1

test: $(VENV)/has-test
	$(BIN)/python -m pytest -q -n auto --dist worksteal $(ARGS)

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(VENV)/has-test
	$(BIN)/auditor rules --isolated --markdown --no-examples > references/checks-spec.md
	$(BIN)/auditor rules --fields > references/fields.md
	$(BIN)/python tests/picture.py > references/demo.svg
	$(BIN)/python tests/snapshots.py

mutate: $(VENV)/has-auditor
	$(BIN)/python tests/mutation/run.py $(ARGS)

benchmark: $(VENV)/has-auditor
	$(BIN)/python tests/benchmark/run.py $(if $(TREE),--tree "$(TREE)") $(if $(CLONES),--clones "$(CLONES)") $(ARGS)
	$(if $(TREE),$(BIN)/python tests/benchmark/editor.py "$(TREE)")

compare: $(VENV)/has-auditor
	$(BIN)/python tests/corpus/compare.py "$(or $(CLONES),$(error give CLONES=a folder of repositories))" $(ARGS)

precision: $(VENV)/has-auditor
	$(BIN)/python tests/corpus/precision.py $(if $(CLONES),"$(CLONES)") $(ARGS)

windows:
	tests/windows/run.sh "$(WINDOWS)" $(ARGS)

# Installs the agent hosts outside the checkout and asks them again; see references/hosts.md.
hosts: $(VENV)/has-auditor
	cd tests && $(abspath $(BIN))/python -m hosts.ask --into "$(abspath $(HOSTS))" $(ARGS)
	$(if $(ARGS),,cd tests && $(abspath $(BIN))/python -m plugins.ask "$(abspath $(HOSTS))")
	$(if $(ARGS),,cd tests && $(abspath $(BIN))/python -m plugins.ask_hooks "$(abspath $(HOSTS))")
	$(if $(ARGS),,cd tests && $(abspath $(BIN))/python -m hosts.prompts "$(abspath $(HOSTS))")
	$(if $(ARGS),,cd tests && $(abspath $(BIN))/python -m hosts.ask_upkeep "$(abspath $(HOSTS))")
	$(if $(CLONES),cd tests && $(abspath $(BIN))/python -m hosts.installs "$(abspath $(HOSTS))" "$(abspath $(CLONES))")

$(VENV)/has-auditor: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e .
	$(BIN)/python -m compileall -q auditor
	touch $@

$(VENV)/has-test $(VENV)/has-lint: $(VENV)/has-%: $(VENV)/has-auditor
	$(BIN)/python -m pip install -q -e '.[$*]'
	touch $@
