# `make` builds the stubs and runs the script.
ASSAY ?= assay

.PHONY: test
test: RING.so
	"$(ASSAY)" run RING.SCR

RING.so: ring_stubs.cpp ring.hpp
	$(CXX) -shared -fPIC -I"$$("$(ASSAY)" --include-dir)" $< -o $@
