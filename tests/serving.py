"""Starts the real `serve` and a real Chromium, and logs in to the staff pages, for tests and benchmarks."""

import contextlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

PASSWORD = "correct horse"
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@contextlib.contextmanager
def serving(database, log=None):
    """Yields its address and its process."""
    command = [Path(sys.executable).with_name("yoga-kiosk"), "--db", database, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1].rstrip("/"), process
        finally:
            process.terminate()


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        yield browser
        browser.close()


def log_in(page, address, name, password=PASSWORD):
    page.goto(address)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()


def post(client, path, **form):
    token = re.search(r'name="csrf_token" value="([^"]+)"', client.get("/login").text)[1]
    return client.post(path, data=form | {"csrf_token": token})


def logged_in(site, name):
    client = site.test_client()
    assert post(client, "/login", name=name, password=PASSWORD).status_code == 302
    return client
