# Each target does its own set-up, on a machine with only Python 3.11+, make and git.
PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
PIN := $(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: install demo test bench chaos pins

install: .venv/.installed

demo: install
	@$(BIN)/clara demo

test: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n 2 --dist loadfile

bench: .venv/.developing
	$(BIN)/python -m benchmarks.engine
	$(BIN)/python -m benchmarks.knowledge
	$(BIN)/python -m benchmarks.pages

chaos: .venv/.developing
	$(BIN)/python -m benchmarks.chaos

pins: $(UV)
	$(PIN) pyproject.toml > requirements.new && mv requirements.new requirements.txt
	$(PIN) pyproject.toml --extra dev -c requirements.txt > requirements.new && mv requirements.new requirements-dev.txt

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/.installed: requirements.txt pyproject.toml | $(UV)
	$(UV) pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements.txt
	$(UV) pip install --quiet --python $(BIN)/python --no-deps -e .
	@touch $@

.venv/.developing: requirements-dev.txt .venv/.installed
	$(UV) pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements-dev.txt
	@touch $@
