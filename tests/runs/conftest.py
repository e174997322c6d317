import pytest

from gpl_dashboard.runs.service import Runs
from tests.waiting import runners_of, wait_until


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """One server's runs, with real runners, none of which may outlive it."""
    folder = tmp_path_factory.mktemp("lab")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"DATA_DIR": folder, "MAX_RUNS": 2, "MAX_QUEUE": 2}.items():
            patch.setenv(f"GPL_{name}", str(value))
        runs = Runs()
        yield runs
        runs.close()
    wait_until(lambda: not runners_of(folder))


@pytest.fixture
def runs(lab):
    yield lab
    for listed in reversed(lab.listing()):
        lab.delete(listed.id)
