# `make cui-tests` runs the tests that open no window, and `make gui-tests` those that do.
ASSAY ?= ../../dev run

.PHONY: tests cui-tests gui-tests

tests: cui-tests gui-tests

cui-tests:
	$(ASSAY) run --tag cui .

gui-tests:
	$(ASSAY) run --tag gui .
