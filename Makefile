# `make demo`, `make play` and `make test` each set up .venv first.
PYTHON ?= python3
BIN := .venv/bin
# The matrices are tiny, so more threads only get in each other's way.
export OPENBLAS_NUM_THREADS := 1

.SUFFIXES:
.PHONY: demo play test lint docs clean

demo: .venv/installed
	$(BIN)/ttt-pi contest --film out/demo.gif

play: .venv/installed
	$(BIN)/ttt-pi play

test: lint
	$(BIN)/ttt-pi engine compile
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs Graphviz.
docs: .venv/installed
	$(BIN)/ttt-pi chart -o docs/images/chart.svg
	$(BIN)/ttt-pi chart --core -o docs/images/chart-core.svg

clean:
	rm -rf .venv build dist out *.egg-info .*_cache

.venv/installed: setup.cfg
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ttt-pi needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[gomoku]'
	touch $@

# Tests read only picamera2's signatures, so its Pi-only dependencies are left out.
.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[dev]'
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps picamera2
	touch $@
