import pytest
from support.puppets import FRAMEWORKS, Puppet


@pytest.fixture(params=FRAMEWORKS)
def puppet(project, request):
    return Puppet(project, request.param)


@pytest.fixture
def gtest(project):
    return Puppet(project, "gtest")
