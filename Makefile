PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test assignment oldest wine

# Each demo gets a folder of its own, so nothing that you marked in an earlier one is lost.
demo: .venv/installed
	$(BIN)/kmeans-course demo demo-course/$(shell date +%Y%m%d-%H%M%S)

test: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto --dist loadfile

# Run this after editing the masters or the rules.
assignment: .venv/installed
	$(BIN)/python autograder/update_assignment.py

# The tests, on the oldest version that pyproject.toml allows of each library. Needs Python 3.11.
oldest: .venv/installed
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python 3.11 .oldest
	$(BIN)/uv pip compile --quiet --python .oldest --resolution lowest-direct --no-deps \
		--extra compress --upgrade pyproject.toml -o .oldest/versions.txt
	$(BIN)/uv pip install --quiet --python .oldest -c .oldest/versions.txt --editable ".[test]"
	.oldest/bin/pytest -n auto --dist loadfile

# Needs micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
wine: .venv/installed
	$(BIN)/pip install --quiet uv
	PATH="$(CURDIR)/$(BIN):$$PATH" tests/systems/wine.sh .wine

.venv/installed: pyproject.toml
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed.')"
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-test: .venv/installed
	$(BIN)/pip install --quiet --editable ".[test]"
	touch $@
