import shutil

import pytest

from kiosk.store.accounts import Accounts
from kiosk.store.database import open_database
from kiosk.store.roles import Role
from tests.records import fill
from tests.serving import PASSWORD


@pytest.fixture(scope="session")
def filled(tmp_path_factory):
    path = tmp_path_factory.mktemp("filled") / "kiosk.db"
    with open_database(path) as db:
        fill(db, 5, 700, days=20)
        Accounts(db).add("Manager", Role.MANAGER, PASSWORD)
        Accounts(db).add("Instructor", Role.INSTRUCTOR, PASSWORD)
    return path


@pytest.fixture
def database(filled, tmp_path):
    """Five members, 70 sessions, a manager and an instructor."""
    (tmp_path / "data").mkdir()
    return shutil.copy(filled, tmp_path / "data/kiosk.db")
