#!/bin/sh
# Installs what pip cannot, where apt can; otherwise says what to install. Takes the Python to use, and
# then any other programs that are wanted, and libraries as FILE:PACKAGE.
python=$1
shift
version=$(sh "$(dirname "$0")/require-python.sh" "$python") || exit 1

missing=
"$python" -c 'import ensurepip' 2>/dev/null || missing="python$version-venv"
# The Kinect's depth engine links against the two libraries.
for wanted in espeak-ng libGL.so.1:libgl1 libX11.so.6:libx11-6 "$@"; do
    case $wanted in
        *:*) [ "$(uname)" != Linux ] || PATH=$PATH:/sbin ldconfig -p | grep -qF "${wanted%:*}" ;;
        *) command -v "$wanted" >/dev/null ;;
    esac || missing="$missing ${wanted#*:}"
done
[ -z "$missing" ] && exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
if command -v apt-get >/dev/null; then
    echo "Installing system packages:" $missing
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >/dev/null && exit 0
fi
echo "Please install these with your package manager:" $missing "(Debian's names). Carrying on without them." >&2
