# Each target first installs what it needs into .venv. Only Python 3.11 to 3.14 must be there.
# The pinned packages have no wheels for a later one, nor for Intel Macs.
PYTHON ?= python3
EXTRAS ?= dev
TOOLS := .venv/.extras-$(EXTRAS)
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
# An editable install holds copies of these, so it is renewed when one changes.
ASSETS := $(shell find web migrations docs examples README.md -not -name '*.pyc' -not -name __pycache__)
ENGINES := $(shell find engines -name '*.py')
TESTABLE := $(TOOLS) .venv/.assets .venv/.compiled
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal
QUICK := tests/test_tree.py tests/engines tests/client tests/server/api tests/server/matches

# Container images often set it, and every process of the tests would then parse all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: serve install compile quick test test-all lint format constraints

serve: .venv/.assets
	$(BIN)/fogline serve $(ARGS)

install: $(TOOLS) .venv/.assets node_modules

compile: $(TESTABLE)

# A budget is in seconds on two cores. A run reports its time against it, and never fails for it.
quick: $(TESTABLE)
	$(PYTEST) -m 'not (slow or fuzz or vectors)' --budget 60 $(QUICK) $(ARGS)

test: $(TESTABLE) node_modules
	$(PYTEST) -m 'not slow' --budget 240 --durations 10 $(ARGS)

# ARGS='-m slow' runs only what `make test` leaves out.
test-all: $(TESTABLE) node_modules
	$(PYTEST) $(ARGS)

lint: $(TOOLS) node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run check

format: $(TOOLS)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# Pins what pyproject.toml has gained. ARGS=--upgrade moves every pin to the newest version.
constraints: $(TOOLS)
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-annotate --no-header --quiet --output-file constraints.txt $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "Fogline needs Python 3.11 to 3.14. Name one, as in: make serve PYTHON=python3.12")'
	@$(PYTHON) -c 'import platform, sys; sys.exit("Numba has no wheels for Intel Macs. Use Docker or, on Apple silicon, an arm64 Python." if (sys.platform, platform.machine()) == ("darwin", "x86_64") else 0)'
	$(PYTHON) -m venv .venv || (rm -rf .venv; exit 1)

.venv/.server: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) install --quiet --constraint constraints.txt --editable .
	touch $@ .venv/.assets

$(TOOLS): pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) install --quiet --constraint constraints.txt --editable '.[$(EXTRAS)]'
	touch $@ .venv/.server .venv/.assets

.venv/.assets: .venv/.server $(ASSETS)
	$(PIP) install --quiet --no-deps --editable .
	touch $@

# Once, here, or each worker of the tests would compile the same kernels.
.venv/.compiled: $(TOOLS) $(ENGINES) | .venv/.assets
	@echo "Compiling the games. The first time takes a few minutes."
	$(BIN)/python -m tests.compile_kernels
	touch $@

# The type checker for web/ and the accessibility checker. Without npm, tests that need them skip.
node_modules: package.json
	if command -v npm >/dev/null; then npm install --silent --no-package-lock && touch $@; fi
