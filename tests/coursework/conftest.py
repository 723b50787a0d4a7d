import pytest

from book._tools.coursework.assign import assign
from book._tools.coursework.places import MASTERS, masters_in


@pytest.fixture(scope="session")
def masters():
    if not masters_in(MASTERS):
        pytest.skip(f"no master notebooks in {MASTERS}; set MASTERS to their folder")
    return {master.stem: master for master in masters_in(MASTERS)}


@pytest.fixture(scope="session")
def graders(masters, tmp_path_factory):
    """A folder like _build/coursework, made without running any notebook."""
    pytest.importorskip("otter", reason="needs the grader extra")
    folder = tmp_path_factory.mktemp("graders")
    for name, master in masters.items():
        assign(master, folder / name)
    return folder


@pytest.fixture(params=["set-1", "set-2", "set-3", "set-4"])
def name(request):
    return request.param
