"""A bare target whose sh is dash, or bash."""

import pytest
from support.target_tests import *  # noqa: F403


@pytest.fixture(params=["dash", "bash"])
def shell(request):
    return request.param
