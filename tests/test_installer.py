import configparser
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from pathlib import Path

import numpy as np
import pytest

from kiosk.store.roles import Role
from kiosk.store.store import open_store
from tests.serving import PASSWORD, serving

INSTALLER = Path(__file__).parents[1] / "setup/install-kiosk.sh"


def install(root, *options, python=sys.executable):
    environment = os.environ | {"PYTHON": str(python)}
    return subprocess.run([INSTALLER, "--root", root, *options], capture_output=True, text=True, env=environment)


def stand_ins(folder, **scripts):
    """An environment in which those programs are those scripts."""
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"}


def test_by_default_the_kiosk_restarts_and_nothing_faces_the_network(tmp_path):
    assert install(tmp_path).returncode == 0
    units = configparser.ConfigParser()
    for path in tmp_path.glob("etc/systemd/*/yoga*.service"):
        units.read(path)
        assert units["Service"]["Restart"] == "always" and "--host" not in units["Service"]["ExecStart"]
    units.read(tmp_path / "usr/share/xsessions/yoga-kiosk.desktop")
    assert "xset -dpms" in (tmp_path / units["Desktop Entry"]["Exec"].lstrip("/")).read_text()
    assert (tmp_path / "etc/udev/rules.d/70-azure-kinect.rules").is_file() and not (tmp_path / "etc/nginx").exists()


def test_a_realsense_gets_its_udev_rules_only_when_asked_for(tmp_path):
    for folder, options in {"plain": [], "asked": ["--realsense"]}.items():
        assert install(tmp_path / folder, *options).returncode == 0
    assert [path.relative_to(tmp_path).parts[0] for path in tmp_path.rglob("70-realsense.rules")] == ["asked"]


def test_only_the_programs_and_libraries_that_are_missing_are_installed(tmp_path):
    present = {"espeak-ng": "", "id": "echo 0", "uname": "echo Linux", "ldconfig": "echo libGL.so.1 libX11.so.6 has.so"}
    environment = stand_ins(tmp_path, **present, **{"apt-get": f'echo "$@" >{tmp_path}/ran'})
    wanted = ["sh", "no-such-program", "has.so:has", "lacks.so:lacks"]
    subprocess.run(["sh", INSTALLER.with_name("system-packages.sh"), sys.executable, *wanted], env=environment)
    assert (tmp_path / "ran").read_text() == "install -y -qq no-such-program lacks\n"


def test_lightdm_takes_over_from_gdm(tmp_path):
    link = tmp_path / "etc/systemd/system/display-manager.service"
    link.parent.mkdir(parents=True)
    link.symlink_to("/lib/systemd/system/gdm3.service")
    install(tmp_path)
    assert link.readlink().name == "lightdm.service"
    assert (tmp_path / "etc/X11/default-display-manager").read_text() == "/usr/sbin/lightdm\n"


@pytest.mark.parametrize(("way", "touched"), [("left", [1, 0]), ("right", [0, 1]), ("inverted", [1, 1])])
def test_a_turned_screen_turns_its_touch_too(tmp_path, way, touched):
    """`touched` is where in the picture the panel's own top left corner then is."""
    install(tmp_path, "--rotate", way)
    touch = (tmp_path / "etc/X11/xorg.conf.d/90-yoga-kiosk-touch.conf").read_text()
    matrix = np.array(re.search(r'Matrix" "(.*)"', touch)[1].split(), float).reshape(3, 3)
    assert (matrix @ [0, 0, 1])[:2].tolist() == touched and np.linalg.det(matrix) == 1
    xrandr = (
        f'[ "$1" = --query ] && printf "HDMI-1 connected primary\\nDP-1 disconnected\\n" || echo "$@" >>{tmp_path}/ran'
    )
    quiet = dict.fromkeys(["xset", "systemctl", "matchbox-window-manager"], "")
    subprocess.run([tmp_path / "usr/local/bin/yoga-kiosk-session"], env=stand_ins(tmp_path, xrandr=xrandr, **quiet))
    assert (tmp_path / "ran").read_text() == f"--output HDMI-1 --rotate {way}\n"


def test_an_unsupported_python_is_refused_before_anything_changes(tmp_path):
    stand_ins(tmp_path, python="echo 3.13")
    result = install(tmp_path / "root", python=tmp_path / "python")
    assert (result.returncode, "is 3.13" in result.stderr, (tmp_path / "root").exists()) == (1, True, False)


def test_doctor_gets_the_display_and_the_camera_and_then_the_kiosk_starts_again(tmp_path):
    install(tmp_path)
    environment = stand_ins(tmp_path, id="echo 999", sudo='echo "$@"; case "$*" in *doctor) exit 1 ;; esac')
    doctor, other = (
        subprocess.run(
            [tmp_path / "usr/local/bin/yoga-kiosk", command], env=environment, capture_output=True, text=True
        )
        for command in ("doctor", "history")
    )
    assert [line.split()[-2] for line in doctor.stdout.splitlines()[1::2]] == ["stop", "start"]
    assert doctor.returncode == 1 and "DISPLAY=:0" in doctor.stdout.splitlines()[2] and "systemctl" not in other.stdout


def test_a_name_that_is_no_host_name_is_refused(tmp_path):
    result = install(tmp_path, "--https", "yoga/; allow all")
    assert (result.returncode, "host name" in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_the_staff_pages_work_through_the_proxy(tmp_path):
    install(tmp_path, "--https", "127.0.0.1")
    with open_store(tmp_path / "kiosk.db") as store, socket.create_server(("127.0.0.1", 0)) as free:
        store.accounts.add("Manager", Role.MANAGER, PASSWORD)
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
