import pytest

from .games import copy_runtime


@pytest.fixture
def game(tmp_path):
    return copy_runtime(tmp_path).parent
