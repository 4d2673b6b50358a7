PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
BIOME_VERSION := 2.6.12

.PHONY: demo test lint lint-js bench pins

demo: $(READY)
	$(BIN)/battlelog demo $(ARGS)

test: $(READY)
	$(BIN)/pytest -n auto --dist loadfile $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The phone page's scripts. Nothing else needs Node.
lint-js:
	npx --yes @biomejs/biome@$(BIOME_VERSION) lint --error-on-warnings

bench: $(READY)
	$(BIN)/python -m benchmarks.ratios $(ARGS)

pins: $(READY)
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.txt

# uv is much faster, but only pip reads a pip.conf that names a mirror.
$(READY): requirements.txt pyproject.toml
	@echo "Installing into .venv. The first time takes a minute or two."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.txt -e . \
		|| $(BIN)/pip install -r requirements.txt -e .
	$(BIN)/python -m compileall -q battlelog */battlelog_*
	touch $@
