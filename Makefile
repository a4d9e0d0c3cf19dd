PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench wheel

run: .venv/run-ready
	$(BIN)/python manage.py serve $(ARGS)

test: .venv/test-ready
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/test-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/test-ready
	$(BIN)/python -m tests.bench $(ARGS)

wheel: | $(BIN)/python
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Memory Console needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv

.venv/run-ready: requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/test-ready: requirements.txt tests/requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet -r tests/requirements.txt
	touch $@
