"""Debian's CMake, Meson and Automake judge assay. ASSAY_SEEDS asks for more projects."""

import os

import pytest
from support.random_builds import CHECKS


@pytest.mark.parametrize("seed", range(int(os.environ.get("ASSAY_SEEDS", 4))))
@pytest.mark.parametrize("check", CHECKS)
def test_a_random_project_gets_the_verdicts_of_its_harness(project, check, seed):
    check(project, seed)
