import configparser
import re
import shutil
import socket
import ssl
import subprocess
import time
import urllib.parse
import urllib.request
from pathlib import Path

import pytest

from kiosk.store.accounts import Accounts
from kiosk.store.database import open_database
from kiosk.store.roles import Role
from tests.serving import PASSWORD, serving

INSTALLER = Path(__file__).parents[1] / "setup/install-kiosk.sh"


def install(root, *options):
    return subprocess.run([INSTALLER, "--root", root, *options], capture_output=True, text=True)


def test_by_default_the_kiosk_restarts_and_nothing_faces_the_network(tmp_path):
    assert install(tmp_path).returncode == 0
    units = configparser.ConfigParser()
    for path in tmp_path.glob("etc/systemd/*/*.service"):
        units.read(path)
        assert units["Service"]["Restart"] == "always" and "--host" not in units["Service"]["ExecStart"]
    units.read(tmp_path / "usr/share/xsessions/yoga-kiosk.desktop")
    assert "xset -dpms" in (tmp_path / units["Desktop Entry"]["Exec"].lstrip("/")).read_text()
    assert (tmp_path / "etc/udev/rules.d/70-azure-kinect.rules").is_file() and not (tmp_path / "etc/nginx").exists()


def test_a_name_that_is_no_host_name_is_refused(tmp_path):
    result = install(tmp_path, "--https", "yoga/; allow all")
    assert (result.returncode, "host name" in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_the_staff_pages_work_through_the_proxy(tmp_path):
    install(tmp_path, "--https", "127.0.0.1")
    with open_database(tmp_path / "kiosk.db") as db, socket.create_server(("127.0.0.1", 0)) as free:
        Accounts(db).add("Manager", Role.MANAGER, PASSWORD)
        port = free.getsockname()[1]
    cookies = urllib.request.HTTPCookieProcessor()
    trusting = urllib.request.HTTPSHandler(
        context=ssl.create_default_context(cafile=tmp_path / "etc/yoga-kiosk/staff.crt")
    )
    browser, login = urllib.request.build_opener(cookies, trusting), f"https://127.0.0.1:{port}/login"
    with serving(tmp_path / "kiosk.db") as (address, _):
        site = (tmp_path / "etc/nginx/conf.d/yoga-kiosk.conf").read_text().replace("/etc/", f"{tmp_path}/etc/")
        site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("http://127.0.0.1:8080", address)
        (tmp_path / "nginx.conf").write_text(f"daemon off; pid {tmp_path}/pid; events {{}} http {{ {site} }}")
        with subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as proxy:
            try:
                while proxy.poll() is None and not (tmp_path / "pid").exists():
                    time.sleep(0.05)
                token = re.search(r'name="csrf_token" value="([^"]+)"', browser.open(login).read().decode())[1]
                form = urllib.parse.urlencode({"name": "Manager", "password": PASSWORD, "csrf_token": token}).encode()
                page = browser.open(urllib.request.Request(login, form, {"Referer": login})).read().decode()
            finally:
                proxy.terminate()
    assert "<h1>Overview</h1>" in page and [cookie.secure for cookie in cookies.cookiejar] == [True]
