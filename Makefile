# Each target does its own set-up in .venv. All that it needs is Python 3.11 to 3.14.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet

.PHONY: demo run setup test lint pin

demo: .venv/product
	@$(BIN)/knowledgebase demo $(if $(PORT),--port $(PORT))

run: .venv/product
	@$(BIN)/knowledgebase start $(if $(PORT),--port $(PORT))

setup: .venv/tools

test: .venv/tools
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(if $(CI)$(ARGS),$(ARGS),--quick)

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	scratch=$$(mktemp -d) && trap 'rm -r "$$scratch"' EXIT && export KB_DATA_DIR=$$scratch KB_DATABASE_URL= && \
		$(BIN)/mypy && $(BIN)/lint-imports && $(BIN)/knowledgebase makemigrations --check --dry-run

# After a change to the dependencies in pyproject.toml. This one needs uv.
pin:
	uv pip compile $(PIN) pyproject.toml --output-file requirements.txt
	uv pip compile $(PIN) pyproject.toml --extra dev --constraints requirements.txt --output-file requirements-dev.txt

PIN := --quiet --universal --python-version 3.11 --no-header --no-annotate

.venv/product: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "Python 3.11 to 3.14 is needed, as in: make PYTHON=python3.13")'
	@echo "Installing into .venv, which takes a minute or two the first time."
	@test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@$(PIP) --requirement requirements.txt --editable .
	@touch $@

.venv/tools: .venv/product requirements-dev.txt
	@$(PIP) --requirement requirements-dev.txt
	@touch $@
