#!/bin/sh
# Installs what pip cannot, where apt can; otherwise says what to install. Takes the Python to use, and
# then any other programs that are wanted.
python=$1
shift
version=$(sh "$(dirname "$0")/require-python.sh" "$python") || exit 1

missing=
"$python" -c 'import ensurepip' 2>/dev/null || missing="python$version-venv"
for program in espeak-ng "$@"; do
    command -v "$program" >/dev/null || missing="$missing $program"
done
# The Kinect's depth engine links against these.
if [ "$(uname)" = Linux ]; then
    for library in libGL.so.1:libgl1 libX11.so.6:libx11-6; do
        PATH=$PATH:/sbin ldconfig -p | grep -qF "${library%:*}" || missing="$missing ${library#*:}"
    done
fi
[ -z "$missing" ] && exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
if command -v apt-get >/dev/null; then
    echo "Installing system packages:" $missing
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >/dev/null && exit 0
fi
echo "Please install these with your package manager:" $missing "(Debian's names). Carrying on without them." >&2
