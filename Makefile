PYTHON ?= python3
OLDEST_PYTHON ?= python3.11
NEWEST_PYTHON ?= python3.15
BIN := .venv/bin
STUDY := $(BIN)/python experiments/winnability
# A file's tests stay together and in order, as some share a cluster or a long search.
PARALLEL ?= --numprocesses logical --maxprocesses 4 --dist loadfile

.PHONY: demo test quick test-oldest test-newest lint studies tables

demo: .venv/installed
	$(BIN)/klondike solve 2
	$(BIN)/klondike batch --deals 10000

test: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) $(TESTS)

# The tests that take a moment each, for use while working.
quick: .venv/installed-dev
	$(BIN)/pytest --quiet --exitfirst -m "not slow" $(PARALLEL) $(TESTS)

# The lowest versions that pyproject.toml allows. Unlike pip, uv can choose them.
test-oldest:
	$(OLDEST_PYTHON) -m venv .venv-oldest
	.venv-oldest/bin/pip install --quiet uv
	.venv-oldest/bin/uv pip install --quiet --python .venv-oldest --upgrade --resolution lowest-direct --editable ".[test]"
	.venv-oldest/bin/pytest $(PARALLEL) $(TESTS)

# The newest Python that numba supports, with the newest of everything.
test-newest:
	$(NEWEST_PYTHON) -m venv .venv-newest
	.venv-newest/bin/pip install --quiet --upgrade --upgrade-strategy eager --editable ".[test]"
	.venv-newest/bin/pytest $(PARALLEL) $(TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Every winnability study, which takes hours. Each resumes from experiments/databases/.
studies: .venv/installed-dev
	$(STUDY)/headline.py --draw 3
	$(STUDY)/headline.py --draw 1
	$(STUDY)/audit.py --draw 3
	$(STUDY)/audit.py --draw 1
	$(STUDY)/certificates.py
	$(STUDY)/reasons.py
	$(STUDY)/draws.py
	$(STUDY)/passes.py
	$(STUDY)/vegas.py
	$(STUDY)/variants.py
	$(STUDY)/exact_counts.py
	$(STUDY)/trigon.py
	$(STUDY)/no_move.py
	$(MAKE) tables

tables: .venv/installed-dev
	$(STUDY)/tables.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
