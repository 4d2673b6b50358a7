PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.app-installed
READY := .venv/.installed
BIOME_VERSION := 2.6.12

.PHONY: demo test lint lint-js bench pins wheels

demo: $(INSTALLED)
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

# Fails if a pin would have to be compiled on a laptop that battlelog supports.
wheels: $(READY)
	@set -e; for platform in x86_64-manylinux_2_28 x86_64-pc-windows-msvc aarch64-apple-darwin; do \
		for python in 3.11 3.12 3.13 3.14; do \
			echo "Wheels for Python $$python on $$platform"; \
			$(BIN)/uv pip compile requirements.txt --no-deps --only-binary :all: --quiet --python $(BIN)/python \
				--python-version $$python --python-platform $$platform >/dev/null; \
		done; \
	done

# uv is much faster, but only pip reads a pip.conf that names a mirror.
install = $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode $(1) || $(BIN)/pip install $(1)

$(INSTALLED): requirements.txt pyproject.toml
	@echo "Installing into .venv. The first time takes a minute or two."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt uv
	$(call install,--constraint requirements.txt -e .)
	$(BIN)/python -m compileall -q battlelog */battlelog_*
	touch $@

# The tools for tests and lint as well.
$(READY): $(INSTALLED)
	$(call install,-r requirements.txt)
	touch $@
