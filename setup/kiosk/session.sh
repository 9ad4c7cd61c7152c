#!/bin/sh
# The graphical session: no desktop and no menus, only the kiosk, on a screen that never blanks.
xset s off s noblank
xset -dpms
for output in $(xrandr --query | awk '$2 == "connected" { print $1 }'); do
    xrandr --output "$output" --rotate @ROTATION@
done
matchbox-window-manager -use_titlebar no &
systemctl --user import-environment DISPLAY XAUTHORITY
systemctl --user start yoga-kiosk.service
trap 'systemctl --user stop yoga-kiosk.service' EXIT
trap exit HUP TERM
wait
