import pytest
from hypothesis import HealthCheck, settings

from online_perceptron.model.declaration import RULES

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def forget_declared_rules():
    before = dict(RULES)
    yield
    RULES.clear()
    RULES.update(before)
