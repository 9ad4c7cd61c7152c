import shutil

import pytest

from kiosk.staff.site import make_site
from kiosk.store.roles import Role
from kiosk.store.store import open_store
from tests.records import fill
from tests.serving import PASSWORD


@pytest.fixture(scope="session")
def filled(tmp_path_factory):
    path = tmp_path_factory.mktemp("filled") / "kiosk.db"
    with open_store(path) as store:
        fill(store, 5, 700, days=20)
        store.accounts.add("Manager", Role.MANAGER, PASSWORD)
        store.accounts.add("Instructor", Role.INSTRUCTOR, PASSWORD)
    return path


@pytest.fixture
def database(filled, tmp_path):
    """Five members, 70 sessions, a manager and an instructor."""
    (tmp_path / "data").mkdir()
    return shutil.copy(filled, tmp_path / "data/kiosk.db")


@pytest.fixture
def site(database):
    return make_site(database)
