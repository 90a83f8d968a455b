import pytest
from hypothesis import settings
from samples import model_answers

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def model():
    """The five model functions, by name."""
    return model_answers()
