PYTHON ?= python3
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)
# The matrices here are small, and extra threads only wait for each other.
export OMP_NUM_THREADS := 1

.PHONY: book test lab bench coursework lint picture

book: coursework
	rm -rf _build/html _build/.doctrees _build/jupyter_execute
	$(VENV)/bin/jupyter-book build . --warningiserror --nitpick --keep-going
	@echo "Open file://$(CURDIR)/_build/html/index.html"

test: book
	$(VENV)/bin/pytest -n 2 --dist loadfile

lab: $(VENV)/ready
	$(VENV)/bin/jupyter lab book/index.ipynb

bench: $(VENV)/ready
	$(VENV)/bin/python benchmarks/run.py

coursework: $(VENV)/ready
	$(VENV)/bin/python book/_tools/coursework.py _build/coursework.zip

picture: $(VENV)/ready
	$(VENV)/bin/python book/_tools/picture.py book/picture.png

lint: $(VENV)/ready
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

$(VENV)/ready: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet -r requirements.txt -e .
	touch $@
