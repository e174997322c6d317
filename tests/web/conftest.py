import pytest

from tests.browsing import Visitor, chromium, gunicorn


@pytest.fixture(scope="session")
def server(data_folder):
    with gunicorn(data_folder) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_visitor(browser, server):
    """Makes browsers that share nothing. A console error in any of them fails the test."""
    visitors = []

    def make(address=server, **window):
        visitors.append(Visitor(browser, address, **window))
        return visitors[-1]

    yield make
    faults = [fault for visitor in visitors for fault in visitor.faults]
    for visitor in visitors:
        visitor.context.close()
    assert not faults


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
