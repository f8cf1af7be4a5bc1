import pytest
from project import Project


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    """A small project, built once. Tests leave it as it is."""
    project = Project(tmp_path_factory.mktemp("clean"))
    project.jobs = project.build("--cores", 2)
    return project


@pytest.fixture
def built(clean, tmp_path):
    return clean.copied_to(tmp_path / "built")
