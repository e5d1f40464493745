PYTHON ?= python3
BIN := .venv/bin
# Modules are compiled as they are first used, which is quicker than compiling all of them.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick chromium

demo: .venv/.installed
	$(BIN)/kgstore corpus add examples/team --corpus team
	$(BIN)/kgstore ask "how do i drian the velm pump" --corpus team
	$(BIN)/kgstore ask "whats the limit for a hotel" --corpus team
	$(BIN)/kgstore ask "do we get paid holiday for jury duty" --corpus team
	$(BIN)/kgstore answer examples/social.jsonl
	$(BIN)/kgstore corpus add examples/corpus --corpus demo
	$(BIN)/kgstore answer examples/science.jsonl --corpus demo
	$(BIN)/kgstore corpus add examples/plant --corpus plant
	$(BIN)/kgstore ask "Who chairs the company that built the Velm pump?" --corpus plant
	$(BIN)/kgstore ask "How much does the Kessa pump weigh?" --corpus plant

test: .venv/.installed-dev chromium
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy --strict
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder --durations 10

quick: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/pytest -m 'not slow'

$(BIN)/pip:
	$(PYTHON) scripts/make_venv.py

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --no-compile -e .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --no-compile -e '.[dev]'
	touch $@ .venv/.installed

# For the tests of Neo4j Browser: the system's Chromium, else Debian's, else Playwright's.
chromium: .venv/.installed-dev
	@test -n "$$CHROMIUM" || command -v chromium || command -v google-chrome \
	  || { test "$$(id -u)" = 0 && grep -qx ID=debian /etc/os-release && apt-get update -qq \
	       && apt-get install -y -qq --no-install-recommends chromium; } \
	  || $(BIN)/playwright install chromium
