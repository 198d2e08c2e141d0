import pytest

pytest.register_assert_rewrite("project", "boards.real_board_tests", "remote_tests")

from project import Project  # noqa: E402


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
