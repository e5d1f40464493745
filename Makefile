PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test

demo: .venv/.installed
	$(BIN)/kgstore answer examples/social.jsonl
	$(BIN)/kgstore corpus add examples/corpus --corpus demo
	$(BIN)/kgstore answer examples/science.jsonl --corpus demo

test: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/pytest

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --no-compile -e .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --no-compile -e '.[dev]'
	touch $@ .venv/.installed
