"""The frameworks and kyua judge assay, on programs that nobody chose."""

import os

import pytest
from support.kyua import check_random_kyuafile
from support.puppets import check_random_program

SEEDS = range(int(os.environ.get("ASSAY_SEEDS", 4)))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_program_gets_the_verdicts_of_its_framework(puppet, seed):
    check_random_program(puppet, seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_kyuafile_gets_the_verdicts_of_kyua(project, seed):
    check_random_kyuafile(project, seed)
