PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := .venv/installed
MARKS ?= not slow
PIP ?= $(BIN)/python -m pip

.PHONY: install run test test-all lint pytest bench conf lock

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

run: $(INSTALLED)
	$(BIN)/paretune tune

test: $(INSTALLED)
	$(MAKE) --jobs 2 lint pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy src

pytest: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m '$(MARKS)'

# Also the tests in tests/slow.txt.
test-all:
	$(MAKE) test MARKS=

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks

# Writes conf/ from the fields of the configs and components.
conf: $(INSTALLED)
	$(BIN)/python -m paretune.cli.conf_files

# Pins every dependency, for all supported platforms and Pythons. It needs uv.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		--no-emit-package paretune --quiet --output-file constraints.txt
