import pytest

from online_perceptron.simulation import choice


@pytest.fixture
def plainly(monkeypatch):
    """Calls a function while there are no fast paths."""

    def call(function, *arguments, **named):
        with monkeypatch.context() as patch:
            patch.setattr(choice, "FAST_PATHS", {})
            return function(*arguments, **named)

    return call


@pytest.fixture(params=["as chosen", "plain"])
def each_engine(request, monkeypatch):
    if request.param == "plain":
        monkeypatch.setattr(choice, "FAST_PATHS", {})
