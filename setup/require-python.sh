#!/bin/sh
# Prints the version of the Python that it is given, or refuses one that the kiosk cannot run on.
version=$("$1" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null)
case $version in
    3.11 | 3.12) echo "$version" ;;
    *)
        echo "yoga-kiosk needs Python 3.11 or 3.12, and $1 is ${version:-missing}. Nothing was changed." >&2
        echo "Install one, and name it with PYTHON=/path/to/python" >&2
        exit 1
        ;;
esac
