PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
ENV := .venv/.installed
TEX := texlive-xetex texlive-latex-extra texlive-fonts-recommended fonts-freefont-otf latexmk xindy tex-gyre
CHAPTERS ?= $(wildcard book/chapters/*.md)
NOTEBOOKS = $(patsubst %.md,book/notebooks/%.ipynb,$(notdir $(CHAPTERS)))

# Our matrices are small, so more threads only fight over the cores.
export OMP_NUM_THREADS := 1
# Notebook kernels are started as plain `python`.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: serve book pdf tex-packages lab test lint unit slow oldest chapters browser notebooks coursework grade bench lock clean

serve: book  ## build the site and serve it
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

book: $(ENV)  ## build the site into _build/html
	rm -rf _build/html
	$(BIN)/jupyter-book build . --all --warningiserror --nitpick --keep-going --quiet

pdf: $(ENV)  ## build the whole book as _build/latex/exploration-for-free.pdf
	@for tool in xelatex latexmk xindy; do command -v $$tool >/dev/null || { \
		echo "$$tool is missing. On Debian or Ubuntu, install: $(TEX)"; exit 1; }; done
	rm -rf _build/latex
	$(BIN)/jupyter-book build . --builder latex --all --warningiserror --nitpick --keep-going --quiet
	$(MAKE) -C _build/latex LATEXMKOPTS=-silent LATEXOPTS=-halt-on-error

tex-packages:
	@echo $(TEX)

lab: $(ENV)  ## open the chapters in JupyterLab
	$(BIN)/jupyter lab book/notebooks

test: lint unit slow oldest chapters browser  ## check everything

lint: $(ENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# The notebooks leave out the checks and the solutions, so the sources are linted too.
	for chapter in $(CHAPTERS); do $(BIN)/jupytext --quiet --to ipynb --output - $$chapter \
		| $(BIN)/ruff check --quiet --stdin-filename $$chapter.ipynb || exit 1; done
	$(BIN)/mypy

unit: $(ENV)
	$(BIN)/pytest -q -n auto --ignore tests/browser -m 'not slow'

slow: $(ENV)  ## rerun the experiments at full scale, grade the coursework, change every chapter
	$(BIN)/pytest -q -rs --ignore tests/browser --ignore tests/book -m slow
	$(BIN)/pytest -q -rs -n auto tests/book -m slow

oldest: $(ENV)  ## test the package with the lowest versions that pyproject.toml allows
	$(BIN)/python tests/oldest.py

browser: book  ## check the built site and a live JupyterLab in Chromium, and the PDF if built
	$(BIN)/pytest -q -rs -n auto tests/browser

chapters: $(ENV)  ## run the chapters and compare their outputs with the stored ones
	$(BIN)/pytest -q -n auto --dist loadscope --nbval --nbval-current-env $(NOTEBOOKS)

notebooks: $(ENV)  ## make the reader's edition from the chapters; CHAPTERS=book/chapters/NN-topic.md
	$(BIN)/python -m book._tools.notebooks $(CHAPTERS)

coursework: $(ENV)  ## build the graders and refresh the student notebooks; MASTERS=dir
	$(BIN)/python -m book._tools.coursework build

# This must not depend on `coursework`, which would replace private graders with the public ones.
grade: $(ENV)  ## SET=1 SUBMISSIONS=dir [OUT=dir]; runs the students' code
	$(BIN)/python -m book._tools.coursework grade "$(SET)" "$(SUBMISSIONS)" $(if $(OUT),--out "$(OUT)")

bench: $(ENV)  ## measure speed and regret; ONLY="policies peers" picks sections
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[bench]'
	PYTHONPATH=tests $(BIN)/python -m benchmarks $(ONLY)

lock:  ## remake the lock file from pyproject.toml; needs uv
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--fork-strategy fewest --no-header --no-annotate --quiet -o requirements.lock

clean:
	rm -rf _build

$(ENV): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[lab,book,dev,grader,dask]'
	touch $@
