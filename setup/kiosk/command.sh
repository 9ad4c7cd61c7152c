#!/bin/sh
# Runs a command as the kiosk's user and in its session, so that it finds the kiosk's database, display and speaker.
as_kiosk() {
    sudo -u yoga -H env XDG_RUNTIME_DIR="/run/user/$(id -u yoga)" DISPLAY=:0 XAUTHORITY=/var/lib/yoga-kiosk/.Xauthority "$@"
}

# Only one program can hold the camera, so the kiosk stops for as long as these need it.
[ "${1:-}" = --db ] && command="${3:-} ${4:-}" || command="${1:-} ${2:-}"
case "$command" in
    "doctor "* | "poses record")
        if as_kiosk systemctl --user --quiet is-active yoga-kiosk.service 2>/dev/null; then
            trap 'as_kiosk systemctl --user start yoga-kiosk.service' EXIT
            trap 'exit 130' HUP INT TERM
            as_kiosk systemctl --user stop yoga-kiosk.service
        fi
        ;;
esac
as_kiosk /opt/yoga-kiosk/.venv/bin/yoga-kiosk "$@"
