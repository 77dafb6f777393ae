PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Neighbouring tests share a browser, and some their episodes, so each worker takes a run of them.
PYTEST := $(BIN)/pytest --numprocesses 2 --dist worksteal
WITH_ENGINE := PATH="$(abspath $(BIN)):$$PATH" tests/real_desktop/engine.sh
# Each has an extra, a venv and a file in tests/interop, since their pins do not agree.
HARNESSES ?= inspect mcp openenv trl verifiers
WITH_trl := torch==2.13.0
# Compiling every module is half of an install, and few are ever imported. Those are compiled once.
INSTALL := -m pip install --quiet --no-compile
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test engine image test-docker test-interop quick lint scenarios catalogue reference shortcuts bench bench-text bench-runs bench-envs bench-docker soak transfer transfer-docker defences stress fuzz

demo: $(VENV)/.package
	@$(BIN)/osblind-gym doctor --install
	@$(BIN)/osblind-gym demo

test: lint
	$(BIN)/osblind-gym doctor --install
	$(PYTEST)

engine:
	$(WITH_ENGINE)

image: engine $(VENV)/.tools
	$(WITH_ENGINE) true

test-docker: $(VENV)/.tools .venv-osworld/.package
	$(BIN)/osblind-gym doctor --install
	OSWORLD_PYTHON=.venv-osworld/bin/python $(WITH_ENGINE) \
		$(BIN)/pytest --numprocesses 2 --timeout 900 tests/real_desktop $(ARGS)

test-interop: $(HARNESSES:%=interop-%)

# The package is installed as a wheel, so that the tests and the examples meet what users get.
interop-%: .venv-%/.harness
	.venv-$*/bin/python $(INSTALL) --no-deps --force-reinstall .
	.venv-$*/bin/pytest --all-cases --timeout 900 tests/interop/test_$*.py $(ARGS)

.PRECIOUS: .venv-%/.harness
.venv-%/.harness: pyproject.toml
	$(PYTHON) -m venv .venv-$*
	.venv-$*/bin/python $(INSTALL) '.[$*]' hypothesis pytest pytest-timeout $(WITH_$*)
	@touch $@

quick: lint
	$(PYTEST) -m "not slow"

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

scenarios: $(VENV)/.tools
	$(BIN)/osblind-gym doctor --install
	$(PYTEST) --seeds 5 --all-cases --timeout 3600

catalogue: $(VENV)/.tools
	$(BIN)/python docs/catalogue.py

reference: $(VENV)/.tools
	$(BIN)/python docs/reference.py

shortcuts: $(VENV)/.tools
	$(BIN)/python $(INSTALL) scikit-learn
	$(BIN)/python benchmarks/shortcuts.py

bench: bench-text .venv-browsergym/.package
	$(BIN)/python benchmarks/run.py --browsergym-python .venv-browsergym/bin/python

bench-text: $(VENV)/.tools
	$(BIN)/osblind-gym doctor --install
	$(BIN)/python benchmarks/text_backend.py

bench-runs: $(VENV)/.tools
	$(BIN)/osblind-gym doctor --install
	$(BIN)/python benchmarks/runs.py

bench-envs: $(VENV)/.tools
	$(BIN)/osblind-gym doctor --install
	$(BIN)/python benchmarks/scaling.py

bench-docker: $(VENV)/.tools
	$(BIN)/osblind-gym doctor --install
	$(WITH_ENGINE) $(BIN)/python benchmarks/real_desktop.py

soak: $(VENV)/.tools
	$(BIN)/osblind-gym doctor --install
	$(BIN)/python benchmarks/soak.py

stress: $(VENV)/.tools
	$(BIN)/osblind-gym doctor --install
	$(BIN)/pytest --numprocesses 2 --all-cases --timeout 3600 tests/stress
	$(MAKE) interop-openenv ARGS="-k damaged"
	$(BIN)/python benchmarks/limits.py
	$(BIN)/python benchmarks/isolation.py

fuzz: $(VENV)/.tools
	$(BIN)/python $(INSTALL) atheris
	for readers in action tree reply page chat question speech archive files; do \
		PYTHONPATH=tests $(BIN)/python tests/stress/fuzz.py 150 $$readers || exit; done

transfer: $(VENV)/.tools
	$(BIN)/osblind-gym doctor --install
	$(BIN)/python benchmarks/transfer.py runs/transfer $(ARGS)

transfer-docker: $(VENV)/.tools
	$(WITH_ENGINE) $(BIN)/python benchmarks/transfer_docker.py runs/transfer

defences: $(VENV)/.tools
	$(BIN)/python benchmarks/defences.py runs/defences $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Run: make PYTHON=/path/to/python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.package: pyproject.toml | $(BIN)/python
	$(BIN)/python $(INSTALL) --editable .
	@touch $@

$(VENV)/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/python $(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.package

# The whole of desktop-env's dependencies is several GB. These serve its client and plain checks.
.venv-osworld/.package:
	$(PYTHON) -m venv .venv-osworld
	.venv-osworld/bin/python $(INSTALL) --no-deps desktop-env==1.0.2
	.venv-osworld/bin/python $(INSTALL) --no-warn-conflicts cssselect formulas lxml \
		openpyxl pandas pdfplumber python-docx pytz pyyaml rapidfuzz requests tldextract xmltodict
	@touch $@

.venv-browsergym/.package:
	$(PYTHON) -m venv .venv-browsergym
	.venv-browsergym/bin/python $(INSTALL) browsergym-core==0.14.3 miniwob==1.1.0
	@touch $@
