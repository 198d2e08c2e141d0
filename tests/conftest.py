import pytest

pytest.register_assert_rewrite("support")

from support.needs import report_left_out  # noqa: E402
from support.project import Project  # noqa: E402


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def pytest_terminal_summary(terminalreporter):
    report_left_out(terminalreporter)
