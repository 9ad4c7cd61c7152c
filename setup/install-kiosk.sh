#!/bin/sh
# Turns a Debian 12 or Ubuntu 24.04 PC into a kiosk. Run it again to update: the records are left alone.
set -eu

usage() {
    cat >&2 <<END
usage: sudo setup/install-kiosk.sh [--https NAME] [--rotate WAY] [--voice] [--realsense] [--root FOLDER]
  --https NAME    also serve the staff pages to the studio's network, at this host name or IPv4 address
  --rotate WAY    turn the picture and its touch, for a screen on its side: left, right or inverted
  --voice         install Piper's natural voice
  --realsense     install the software and the udev rules for an Intel RealSense
  --root FOLDER   only write the system's files under FOLDER, to look them over
END
    exit 2
}

name= root= rotation=normal goal=install realsense= python=${PYTHON:-/usr/bin/python3}
while [ $# -gt 0 ]; do
    case $1 in
        --https) [ -n "${2:-}" ] || usage; name=$2; shift ;;
        --root) [ -n "${2:-}" ] || usage; root=$2; shift ;;
        --rotate) [ -n "${2:-}" ] || usage; rotation=$2; shift ;;
        --voice) goal=voice ;;
        --realsense) realsense=yes ;;
        *) usage ;;
    esac
    shift
done
case $name in
    *[!A-Za-z0-9.-]* | [.-]*) echo "--https takes a host name or an IPv4 address, such as yoga.local." >&2; exit 2 ;;
esac
setup=$(cd "$(dirname "$0")" && pwd -P)
# Each matrix takes a touch on the panel to its place in the turned picture.
case $rotation in
    normal) matrix="1 0 0 0 1 0 0 0 1" ;;
    left) matrix="0 -1 1 1 0 0 0 0 1" ;;
    right) matrix="0 1 0 -1 0 1 0 0 1" ;;
    inverted) matrix="-1 0 1 0 -1 1 0 0 1" ;;
    *) echo "--rotate takes left, right or inverted." >&2; exit 2 ;;
esac
sh "$setup/require-python.sh" "$python" >/dev/null
umask 022

install_programs() {
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        make python3-venv sudo xserver-xorg xserver-xorg-video-all xserver-xorg-input-libinput x11-xserver-utils \
        libgl1-mesa-dri lightdm lightdm-gtk-greeter matchbox-window-manager dbus-user-session libpam-systemd \
        pipewire-audio wireplumber ${name:+nginx openssl}
    id yoga >/dev/null 2>&1 || useradd --create-home --home-dir /var/lib/yoga-kiosk yoga
    usermod --append --groups audio,video,plugdev yoga
    chmod 700 ~yoga
    if [ "$setup" != "$(realpath -m /opt/yoga-kiosk/setup)" ]; then
        mkdir -p /opt/yoga-kiosk
        for part in poses gcn kiosk assets setup pyproject.toml Makefile README.md; do
            rm -rf "/opt/yoga-kiosk/$part"
            cp -R "$setup/../$part" /opt/yoga-kiosk/
        done
    fi
    make -C /opt/yoga-kiosk "$goal" ${realsense:+realsense} PYTHON="$python"
    chmod -R a+rX /opt/yoga-kiosk
}

write_files() {
    put() { install -D -m "$1" "$setup/$2" "$root$3"; }
    put 644 70-azure-kinect.rules /etc/udev/rules.d/70-azure-kinect.rules
    [ -z "$realsense" ] || put 644 70-realsense.rules /etc/udev/rules.d/70-realsense.rules
    put 755 kiosk/command.sh /usr/local/bin/yoga-kiosk
    put 755 kiosk/session.sh /usr/local/bin/yoga-kiosk-session
    put 644 kiosk/session.desktop /usr/share/xsessions/yoga-kiosk.desktop
    put 644 kiosk/lightdm.conf /etc/lightdm/lightdm.conf.d/50-yoga-kiosk.conf
    put 644 kiosk/yoga-kiosk.service /etc/systemd/user/yoga-kiosk.service
    put 644 kiosk/yoga-kiosk-staff.service /etc/systemd/system/yoga-kiosk-staff.service
    put 644 kiosk/touch.conf /etc/X11/xorg.conf.d/90-yoga-kiosk-touch.conf
    put 644 kiosk/wireplumber.lua /etc/wireplumber/main.lua.d/51-yoga-kiosk.lua
    sed -i "s/@ROTATION@/$rotation/" "$root/usr/local/bin/yoga-kiosk-session"
    sed -i "s/@MATRIX@/$matrix/" "$root/etc/X11/xorg.conf.d/90-yoga-kiosk-touch.conf"
    # Ubuntu's unit has no [Install] section, so `systemctl enable` would succeed and leave GDM in charge.
    ln -sfn /lib/systemd/system/lightdm.service "$root/etc/systemd/system/display-manager.service"
    echo /usr/sbin/lightdm >"$root/etc/X11/default-display-manager"
    rm -f "$root/etc/nginx/conf.d/yoga-kiosk.conf"
    [ -n "$name" ] || return 0
    put 644 kiosk/nginx.conf /etc/nginx/conf.d/yoga-kiosk.conf
    sed -i "s/@NAME@/$name/" "$root/etc/nginx/conf.d/yoga-kiosk.conf"
    keys=$root/etc/yoga-kiosk
    mkdir -p "$keys"
    case $name in *[!0-9.]*) kind=DNS check=-checkhost ;; *) kind=IP check=-checkip ;; esac
    # A certificate for that name is kept, since it may be the studio's own.
    openssl x509 -noout -in "$keys/staff.crt" $check "$name" 2>/dev/null | grep -q 'does match' && return 0
    [ ! -f "$keys/staff.crt" ] || { mv "$keys/staff.crt" "$keys/staff.crt.old" && mv "$keys/staff.key" "$keys/staff.key.old"; }
    (umask 077 && openssl req -x509 -newkey rsa:2048 -nodes -days 825 -subj "/CN=$name" \
        -addext "subjectAltName=$kind:$name" -keyout "$keys/staff.key" -out "$keys/staff.crt" 2>/dev/null)
    chmod 644 "$keys/staff.crt"
}

start_services() {
    udevadm control --reload && udevadm trigger
    systemctl daemon-reload
    systemctl mask sleep.target suspend.target hibernate.target hybrid-sleep.target
    systemctl set-default graphical.target
    systemctl enable yoga-kiosk-staff.service
    systemctl restart yoga-kiosk-staff.service
    [ -z "$name" ] || { nginx -t && systemctl start nginx.service; }
    ! command -v nginx >/dev/null || systemctl try-reload-or-restart nginx.service
}

if [ -n "$root" ]; then
    write_files
    echo "Wrote the system's files under $root, and changed nothing else."
    exit 0
fi
if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null || [ ! -d /run/systemd/system ]; then
    echo "Run this with sudo, on Debian or Ubuntu with systemd." >&2
    exit 1
fi
install_programs
write_files
start_services
echo "Fetching the networks and checking the kiosk. The camera and speaker work only after a restart."
/usr/local/bin/yoga-kiosk doctor || true
echo "Now run 'yoga-kiosk staff add --pin', restart the PC, and touch Set-up on its screen."
echo "The staff pages are at http://127.0.0.1:8080/${name:+ and https://$name/}"
