import pytest

pytest.register_assert_rewrite("project")

from project import Project  # noqa: E402


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
