import csv
import re
import shutil

import pytest

from kiosk.store.store import open_store
from tests.serving import chromium, log_in, serving

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
MARKUP = '=1+1 <img src=x onerror="document.title=1">Zoë & <b>Co</b>'


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, database):
    """Logged in as the manager. Nothing may be asked of another site, and no name may become markup."""
    with open_store(database) as store:
        store.members.set_name(store.members.require("00001"), MARKUP)
    with (database.parent / "serve.log").open("w") as log, serving(database, log) as (address, _):
        page, asked = browser.new_page(base_url=address), []
        page.set_default_timeout(15_000)
        page.on("request", lambda request: asked.append(request.url))
        log_in(page, address, "Manager")
        yield page
        page.close()
    assert address.startswith("http://127.0.0.1:") and all(
        url.startswith(address) or url.startswith("data:") for url in asked
    )
    assert not any(url.endswith("/x") for url in asked) and (database.parent / "serve.log").read_text() == ""


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()
    page.wait_for_load_state()


def test_logging_out_and_in(page):
    press(page, "Log out")
    log_in(page, "/members", "Manager", "a wrong password")
    assert "do not match" in page.get_by_role("alert").inner_text()
    log_in(page, "/members", "manager")
    assert page.locator("h1").inner_text() == "Members"


def test_finding_a_session_and_flagging_its_cue(page):
    press(page, "Sessions", "link")
    press(page, "Older", "link")
    assert page.locator("tr").count() == 1 + 20
    page.get_by_label("Member").fill("zoe")
    page.get_by_label("Family").select_option("standing")
    press(page, "Find")
    assert set(page.locator("td:nth-child(2)").all_inner_texts()) == {MARKUP}
    page.locator("tr", has=page.locator("td:last-child", has_text=re.compile("[1-9]"))).first.locator("a").first.click()
    assert page.locator("h1").inner_text() == MARKUP
    figure = page.locator("img.figure").first
    figure.scroll_into_view_if_needed()
    assert figure.evaluate("image => image.decode().then(() => image.naturalWidth)") == 360
    assert re.match(r"Measured .*target .*limit", page.locator(".gauge").first.get_attribute("aria-label"))
    press(page, "Flag as wrong")
    press(page, "Overview", "link")
    press(page, "cue flagged as wrong", "link")
    assert page.locator("tr").count() == 2


def test_importing_exporting_and_erasing(page, database, tmp_path):
    (tmp_path / "gym.csv").write_bytes("Members\r\nName;No\r\n<i>Renée</i>;0042\r\n;43\r\n".encode("cp1252"))
    press(page, "Members", "link")
    page.get_by_label("Import").set_input_files(tmp_path / "gym.csv")
    press(page, "Preview")
    assert all(text in page.locator("main").inner_text() for text in ("1 new", "Line 4", "<i>Renée</i>"))
    with open_store(database) as store:
        assert store.members.find("0042") is None
    press(page, "Import")
    assert page.locator("tr", has_text="<i>Renée</i>").inner_text().split()[1:] == ["0042", "1", "No", "consent"]

    press(page, MARKUP, "link")
    with page.expect_download() as download:
        press(page, "Export their history")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert len(rows) > 100 and {(row["number"], row["name"]) for row in rows} == {("00001", "'" + MARKUP)}

    press(page, "Erase…", "link")
    for typed, outcome in (("00002", "nothing was erased"), ("00001", "is erased")):
        page.get_by_label("Type their number").fill(typed)
        press(page, "Erase for good")
        assert outcome in page.locator(".note").inner_text()
    press(page, "Settings", "link")
    assert [text.split()[0] for text in page.locator("td:last-child").all_inner_texts()] == [
        "Erased",
        "Exported",
        "Imported",
    ]
    assert not any(b"onerror" in path.read_bytes() for path in database.parent.iterdir() if path.is_file())


def test_building_a_flow_and_reverting_a_template(page, database):
    press(page, "Flows", "link")
    page.get_by_label("New flow's name").fill("<u>Déjeuner</u>")
    press(page, "Create")
    for pose in ("tree", "bridge", "corpse"):
        page.get_by_label("Pose to add").select_option(pose)
        press(page, "Add")
    press(page, "Move step 2 up")
    press(page, "Remove step 3")
    press(page, "Flows", "link")
    press(page, "Move <u>Déjeuner</u> up")
    page.goto("/templates/warrior-2")
    press(page, "Revert to this")
    with open_store(database) as store:
        assert store.library().offered_flows[-2].steps == (("bridge", 30), ("tree", 30))
        assert store.templates.publications("warrior-2")[-1][::2] == (1, "Manager")


def test_no_page_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    for path in ("/", "/sessions", "/members", "/templates", "/flows", "/settings"):
        page.goto(path)
        for address in (path, *page.locator("td a").evaluate_all("links => links.slice(0, 1).map(link => link.href)")):
            assert page.goto(address).ok and page.evaluate("document.documentElement.scrollWidth") <= 360, address
