PYTHON ?= python3
PORT ?= 8000
COURSE ?= ../course
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)
# The matrices here are small, and extra threads only wait for each other.
export OMP_NUM_THREADS := 1
# Keep freed memory for the next array, on Linux. Asking the system again can take a sixth of a fit.
book quick test: export GLIBC_TUNABLES := glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=268435456

.PHONY: book serve quick test lab bench coursework notebooks assignment handout grade web lint picture

book: coursework web
	rm -rf _build/html _build/.doctrees _build/jupyter_execute
	$(VENV)/bin/jupyter-book build . --warningiserror --nitpick --keep-going
	@echo "Built _build/html. To open it, run: make serve"

serve: _build/html/index.html
	@echo "Open http://127.0.0.1:$(PORT)/ (Ctrl-C stops the server)"
	@$(PYTHON) -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

_build/html/index.html:
	$(MAKE) book

quick: lint
	$(VENV)/bin/pytest -n 2 --dist worksteal -q --quick

test: book
	$(VENV)/bin/pytest -n 2 --dist worksteal

lab: $(VENV)/ready
	$(VENV)/bin/jupyter lab book/index.ipynb

bench: _build/html/index.html
	$(VENV)/bin/python -m pip install --quiet --no-deps --upgrade --target _build/peers \
		-r benchmarks/requirements.txt
	PYTHONPATH=_build/peers:.:book/_web $(VENV)/bin/python benchmarks/run.py

coursework: $(VENV)/ready
	$(VENV)/bin/python book/_tools/coursework.py _build/coursework.zip

notebooks: coursework
	rm -rf _build/notebooks
	$(VENV)/bin/python book/_tools/colab.py "$(or $(SITE_URL),$(error Give SITE_URL=the site's address))" _build/notebooks

assignment handout: $(VENV)/ready
	$(VENV)/bin/python book/_tools/own_assignment.py $@ "$(or $(NAME),$(error Give NAME=the assignment's name))" "$(COURSE)"

grade: $(VENV)/ready
	$(VENV)/bin/python -m mlrefined_regcv.grading "$(or $(FROM),$(error Give FROM=the export))" "$(COURSE)" \
		$(if $(ROSTER),--roster "$(ROSTER)") $(if $(COLUMN),--column "$(COLUMN)") \
		$(if $(ASSIGNMENT),--assignment "$(ASSIGNMENT)") $(if $(ACCEPT),--accept "$(ACCEPT)")

web: $(VENV)/ready $(if $(shell command -v npm),book/_web/node_modules/ready)
	$(VENV)/bin/python book/_tools/web.py

picture: _build/html/index.html
	PYTHONPATH=. $(VENV)/bin/python book/_tools/picture.py book/picture.png

lint: $(VENV)/ready book/_web/node_modules/ready
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/lint-imports --no-cache
	$(VENV)/bin/mypy
	npm --prefix book/_web run lint

$(VENV)/ready: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet -r requirements.txt -e .
	touch $@

book/_web/node_modules/ready: book/_web/package-lock.json
	npm --prefix book/_web ci --ignore-scripts
	cp $< $@
