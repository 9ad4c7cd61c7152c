import csv
import io
import re
import shutil
from datetime import date, timedelta

import pytest

from kiosk.store.database import local
from kiosk.store.session_search import Filter
from kiosk.store.store import open_store
from tests.records import sql
from tests.serving import PASSWORD, logged_in, post


def routes(site):
    for rule in site.url_map.iter_rules():
        if rule.endpoint not in ("static", "logins.log_in"):
            yield from ((method, re.sub("<[^>]+>", "1", rule.rule)) for method in rule.methods & {"GET", "POST"})


def test_every_page_needs_a_login_and_every_form_its_token(site):
    stranger, manager = site.test_client(), logged_in(site, "manager")
    for method, path in routes(site):
        assert stranger.open(path, method=method).location.startswith("/login"), path
        assert method == "GET" or manager.post(path).status_code == 400, path
    assert stranger.post("/login", data={"name": "Manager", "password": PASSWORD}).status_code == 400


def test_no_address_or_form_however_odd_is_a_server_error(site):
    manager, odd = logged_in(site, "manager"), ["", "0", "9" * 30, "\x00'\"%", "0001-01-01", "9999-12-31", "²", "up 9"]
    fields = re.findall(r"\w+", "page q member from to pose family after version name number pin level days do seconds")
    for method, path in [*routes(site), ("GET", "/templates/tree"), ("POST", "/flows/gentle")]:
        for value in odd if "logout" not in path else ():
            form = dict.fromkeys(fields, value)
            response = manager.get(path, query_string=form) if method == "GET" else post(manager, path, **form)
            assert response.status_code < 500, (path, value)
            response.close()


def test_tries_are_limited_whether_or_not_the_name_exists(site):
    client = site.test_client()
    for name in ("Manager", "Nobody"):
        statuses = [post(client, "/login", name=name, password=word).status_code for word in [*"abcde", PASSWORD]]
        assert statuses == [401] * 5 + [429]


def test_logging_out_or_losing_the_account_ends_a_copied_cookie(site, database):
    manager, instructor = logged_in(site, "manager"), logged_in(site, "instructor")
    cookie = manager.get_cookie("yoga-kiosk").value
    post(manager, "/logout")
    manager.set_cookie("yoga-kiosk", cookie)
    with open_store(database) as store:
        store.accounts.remove("Instructor")
    assert [client.get("/").status_code for client in (manager, instructor)] == [302, 302]


def test_a_login_leads_nowhere_but_this_site(site):
    wanted = ["/members", "//example.org", "/\\example.org", "http://example.org"]
    landed = [
        post(site.test_client(), f"/login?next={each}", name="Manager", password=PASSWORD).location for each in wanted
    ]
    assert landed == ["/members", "/", "/", "/"]


def test_an_instructor_cannot_keep_the_records(site):
    instructor = logged_in(site, "instructor")
    for path in [*(path for _, path in routes(site) if path.startswith("/records")), "/settings/backups", "/members"]:
        assert post(instructor, path).status_code == 403, path


def test_an_oversized_file_is_refused_with_the_limit(site):
    response = post(logged_in(site, "manager"), "/records/preview", file=(io.BytesIO(b"x" * 16_000_000), "big.csv"))
    assert (response.status_code, "at most 10 MB" in response.text) == (413, True)


def test_an_instructor_can_let_a_newcomer_in_but_not_take_over_a_pin(site, database):
    with open_store(database) as store:
        newcomer, regular = store.members.require("00001"), store.members.require("00002")
        store.members.set_pin(regular, "2468")
    instructor = logged_in(site, "instructor")
    page = instructor.get(post(instructor, f"/members/{newcomer.id}/code").location).text
    assert post(instructor, f"/members/{regular.id}/code").status_code == 403
    with open_store(database) as store:
        assert store.members.sign_in("1", re.search(r"start code is (\d+)", page)[1])
        assert store.members.sign_in("2", "2468")


def test_keeping_fewer_backups_asks_first(site, database):
    with open_store(database) as store:
        made = store.backups.make()
    old = [shutil.copy(made, made.with_name(f"{made.name[:20]}2020010{day}{made.name[28:]}")) for day in (1, 2, 3)]
    manager = logged_in(site, "manager")
    assert "deletes 2 older backups" in post(manager, "/settings/backups", days="1").text
    assert all(path.exists() for path in old)
    post(manager, "/settings/backups", days="1", confirmed="yes")
    assert [path.exists() for path in old] == [False, False, True]


def test_a_lost_database_is_named_and_not_made_anew(site, database):
    manager = logged_in(site, "manager")
    with open_store(database) as store:
        store.backups.make()
    database.unlink()
    response = manager.get("/")
    assert (response.status_code, "is lost" in response.text, database.exists()) == (503, True, False)


def test_an_unseen_step_looks_so_in_pages_and_exports(site, database):
    with open_store(database) as store:
        member = store.members.require("00001")
        [(session, _)] = store.history.sessions(member.id, 1)
        sql(store).execute("update holds set seen = 0, score = null where session = ?", [session.id])
    manager = logged_in(site, "manager")
    for path in ("/", f"/members/{member.id}", f"/sessions/{session.id}"):
        assert "not seen" in manager.get(path).text.lower(), path
    rows = list(csv.DictReader(io.StringIO(post(manager, "/records/history.csv").text)))
    assert [row["seconds held"] for row in rows if row["seen"] == "no"] == [""] * 10


def test_a_members_chart_does_not_move_with_the_choice_of_poses_or_easier_forms(database):
    with open_store(database) as store:
        sql(store).execute("update holds set score = 50 + 3 * length(pose) % 50 where score is not null")
        sql(store).execute("""update holds set score = score - 20, part_scores = '{"arms": 50}' where rowid % 3 = 0""")
        days = store.progress(store.members.require("00001").id).days
    assert len(days) > 3 and len({(each.grading, round(each.score, 6)) for each in days.values()}) == 2


def test_the_figures_agree_with_the_history(database):
    with open_store(database) as store:
        history, member = list(store.history.sessions()), store.members.require("00001")
        overview, progress = store.overview(["corpse"]), store.progress(member.id)
        holds = [hold for _, own in history for hold in own if hold.pose != "corpse"]
        assert (overview.holds, overview.ungraded) == (len(holds), sum(hold.score is None for hold in holds))
        assert sum(week.sessions for week in overview.weeks) == 70 and overview.members == overview.returning == 5
        assert sum(row[2] for row in overview.flows) == sum(session.left_at is not None for session, _ in history)
        loads = [session.load or 0 for session, _ in history if session.member_id == member.id]
        assert sum(progress.weekly_load.values()) == pytest.approx(sum(loads))
        assert [change[1:] for change in progress.changes] == [("warrior-2", 2)]

        day = date.today() - timedelta(days=9)
        found = store.find_sessions(Filter("1", first_day=day, pose="tree", family="standing"), 99)
        assert [each.session for each in found] == [
            session
            for session, own in history[::-1]
            if session.member_id == member.id
            and local(session.started).date() >= day
            and any(hold.pose == "tree" for hold in own)
        ]


def test_a_score_that_leaves_something_out_says_so_in_pages_and_exports(site, database):
    with open_store(database) as store:
        sql(store).execute("""update holds set part_scores = '{"legs": 90, "trunk": 90}'""")
        member, history = store.members.require("00001"), list(store.history.sessions())
    holds, manager = [hold for _, own in history for hold in own], logged_in(site, "manager")
    session = next(session for session, own in history if any(hold.is_partial for hold in own))
    assert "partly seen</small>" in manager.get("/sessions").text
    assert "earlier grading" in manager.get(f"/sessions?after={session.id}").text
    assert all(
        words in manager.get(f"/members/{member.id}").text for words in ("partly seen</small>", 'class="partial"')
    )
    page = manager.get(f"/sessions/{session.id}").text
    assert "legs not fully seen" in page and "Not checked: knee caves." in page
    rows = list(csv.reader(io.StringIO(post(manager, "/records/history.csv").text)))
    assert [row[19:22] for row in rows] == [
        ["verdict", "not checked", "grading"],
        *([hold.verdict, " ".join(hold.unchecked), str(hold.grading)] for hold in holds),
    ]


def test_a_new_grading_is_marked_once_on_a_chart_and_no_mean_mixes_two(site, database):
    with open_store(database) as store:
        member = store.members.require("00001")
        sql(store).execute("update holds set score = iif(grading = 1, 95, 70) where score is not null")
        sql(store).execute(
            """update holds set template = (select id from templates where pose = 'warrior-2' and version = grading)
            where pose = 'warrior-2'"""
        )
        progress = store.progress(member.id)
    [day] = progress.regraded
    assert all(each.score == pytest.approx(95 if when < day else 70) for when, each in progress.days.items())
    means = [*progress.poses.values(), *progress.families.values()]
    assert {(each.grading, each.score) for each in means if each.score} - {(1, 95)} == {(2, 70)}
    page = logged_in(site, "manager").get(f"/members/{member.id}").text
    assert (page.count('class="regrading"'), page.count("<polyline"), page.count('class="flag"')) == (3, 6, 0)


def test_staff_are_told_of_practice_that_was_lost(site, database):
    manager = logged_in(site, "manager")
    assert "was lost" not in manager.get("/").text
    with open_store(database) as store:
        store.history.note_loss()
    assert "was lost" in manager.get("/").text
