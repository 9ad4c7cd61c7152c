"""The staff pages, an export and the commands, on a large database, while another process saves holds.

python -m tests.benchmarks.records FOLDER [MEMBERS HOLDS]    (the database is made in FOLDER, and used again)
"""

import multiprocessing
import random
import re
import subprocess
import sys
import threading
import time
import urllib.parse
import urllib.request
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import psutil

from kiosk.cli.options_and_output import print_table
from kiosk.content.assets import catalogue
from kiosk.store.history import Session
from kiosk.store.roles import Role
from kiosk.store.store import open_store
from poses.body.skeleton import Joint
from poses.families import FAMILIES, Family
from poses.results import Cue, Hold
from tests.records import fill, sql
from tests.serving import PASSWORD, serving

ROUNDS = 40


def save_holds(database, stop, results):
    """Five a second, which is a hundred times a kiosk's rate."""
    cue = Cue(3, "trunk-lean", "Bring your shoulders back over your hips.", 22, 0, 10, (Joint.PELVIS, Joint.NECK))
    hold, times = Hold(0, 20, Family.STANDING, "warrior-2", "left", 80, 1, (cue,)), []
    with open_store(database) as store:
        while not stop.wait(0.2):
            start = time.perf_counter()
            store.history.save_hold(Session(), hold)
            times.append(1000 * (time.perf_counter() - start))
    results.put(times)


class Browser:
    def __init__(self, address):
        self._address, self._opener = address, urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
        self.token = self._token("/login")
        self.open("/login", name="Manager", password=PASSWORD).read()
        self.token = self._token("/")

    def open(self, path, **form):
        body = urllib.parse.urlencode(form | {"csrf_token": self.token}).encode() if form else None
        return self._opener.open(self._address + path, body)

    def _token(self, path):
        return re.search(r'name="csrf_token" value="([^"]+)"', self.open(path).read().decode())[1]


def addresses(store, rng):
    """One of each kind, at random."""

    def any_row(query, table):
        return (
            sql(store)
            .execute(f"{query} where {table}.rowid >= abs(random()) % (select max(rowid) from {table}) limit 1")
            .fetchone()
        )

    member, number = any_row("select id, number from members", "members")
    session, hold = any_row("select session, hold from cues join holds on holds.id = hold", "cues")
    [keenest] = sql(store).execute("select id from members order by number limit 1").fetchone()
    pose, family, day = (
        rng.choice(list(catalogue())),
        rng.choice(FAMILIES),
        date.today() - timedelta(rng.randrange(365)),
    )
    return {
        "overview": "/",
        "sessions": "/sessions",
        "sessions by member": f"/sessions?member={number}",
        "sessions by name": f"/sessions?member={rng.choice(['an', 'marlu', 'zz'])}",
        "sessions by date": f"/sessions?from={day}&to={day}",
        "sessions by pose and family": f"/sessions?pose={pose}&family={family}",
        "sessions, flagged": "/sessions?flagged=1",
        "session": f"/sessions/{session}",
        "a cue's figure": f"/sessions/{session}/{hold}/0.png",
        "members": f"/members?q={rng.choice(['', 'mar', 'zz'])}&page={rng.randint(1, 150)}",
        "member": f"/members/{member}",
        "the keenest member": f"/members/{keenest}",
        "templates": "/templates",
        "template": f"/templates/{pose}",
        "flows": "/flows",
        "flow": "/flows/all-families",
        "settings": "/settings",
    }


def time_pages(browser, store, rounds):
    times, rng = defaultdict(list), random.Random(0)
    for _ in range(rounds):
        for name, path in addresses(store, rng).items():
            start = time.perf_counter()
            browser.open(path).read()
            times[name].append(1000 * (time.perf_counter() - start))
    return {name: np.percentile(each, 95) for name, each in times.items()}


def export(address, server, report):
    start, size, memory = time.perf_counter(), 0, []
    with Browser(address).open("/records/history.csv", all="1") as response:
        while piece := response.read(1 << 20):
            size += len(piece)
            memory.append(psutil.Process(server.pid).memory_info().rss / 1e6)
    report.append(
        f"export: {size / 1e6:.0f} MB in {time.perf_counter() - start:.0f} s, with the server at {memory[0]:.0f} MB "
        f"at first and {max(memory):.0f} MB at most"
    )


def time_commands(database):
    folder, rows = database.parent, []
    (folder / "list.csv").unlink(missing_ok=True)
    for words in (
        *(["--help"], ["history"], ["history", "--member", "00042", "--json"], ["members", "list"]),
        *(["members", "export", "--out", folder / "list.csv"], ["members", "import", folder / "list.csv"]),
        *(["members", "export", "00001"], ["poses", "list"], ["flows", "list"], ["staff", "list"]),
        *(["history", "--csv"], ["history", "--json"], ["backup"], ["members", "add", "999999", "Test Member"]),
        *(["members", "erase", "999999", "--yes"], ["restore"]),
    ):
        backups = sorted((folder / "backups").glob("*.db"))
        command = [
            Path(sys.executable).with_name("yoga-kiosk"),
            "--db",
            database,
            *words,
            *backups[-1:] * (words == ["restore"]),
        ]
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        rows.append([" ".join(getattr(word, "name", word) for word in words), f"{time.perf_counter() - start:.2f}"])
    for copy in (*backups, *folder.glob("*.replaced-*")):
        copy.unlink()
    print_table(["command", "seconds"], rows)


def main(folder, member_count=10_000, hold_count=1_000_000):
    database, report = Path(folder, "kiosk.db"), []
    if not database.exists():
        with open_store(database) as store:
            sql(store).execute("pragma cache_size = -1000000")
            fill(store, int(member_count), int(hold_count))
            store.accounts.add("Manager", Role.MANAGER, PASSWORD)
    spawn = multiprocessing.get_context("spawn")
    stop, results = spawn.Event(), spawn.Queue()
    saver = spawn.Process(target=save_holds, args=(database, stop, results), daemon=True)
    with serving(database) as (address, server), open_store(database) as store:
        saver.start()
        browser = Browser(address)
        alone = time_pages(browser, store, ROUNDS)
        exporter = threading.Thread(target=export, args=(address, server, report))
        exporter.start()
        meanwhile = time_pages(browser, store, ROUNDS // 4)
        exporter.join()
        stop.set()
        saves = results.get()
    print_table(
        ["p95, ms", "alone", "during an export"],
        ([name, f"{ms:.0f}", f"{meanwhile[name]:.0f}"] for name, ms in alone.items()),
    )
    print(
        *report,
        f"saving {len(saves)} holds: p95 {np.percentile(saves, 95):.1f} ms, worst {max(saves):.1f} ms",
        sep="\n",
    )
    time_commands(database)


if __name__ == "__main__":
    main(*sys.argv[1:])
