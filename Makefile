PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test lint messages requirements screenshots

run: .venv/.installed
	@$(BIN)/crowdplatform serve $(ARGS)

demo: .venv/.installed
	@$(BIN)/crowdplatform demo $(ARGS)

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

# Collect the workers' messages for translating, and compile those that are translated.
LOCALE ?= es
messages: .venv/.installed-dev
	$(BIN)/python -m django makemessages --locale $(LOCALE) --no-location --no-obsolete --no-wrap --ignore tests --settings tests.settings
	$(BIN)/python -m django compilemessages --locale $(LOCALE) --ignore .venv --settings tests.settings

screenshots: .venv/.installed-dev
	$(BIN)/python -m docs.screenshots

# Pin anew after a change to the dependencies in pyproject.toml.
requirements: .venv/.installed-dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements-dev.txt \
		--extra dev --constraint requirements.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml requirements.txt | $(BIN)/python
	@echo "Installing into .venv, which takes a minute or two the first time."
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement requirements.txt --editable .
	@touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement requirements-dev.txt
	@touch $@
