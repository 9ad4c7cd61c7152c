#!/bin/sh
# Runs a command as the kiosk's user, so that it finds the kiosk's database.
exec sudo -u yoga -H /opt/yoga-kiosk/.venv/bin/yoga-kiosk "$@"
