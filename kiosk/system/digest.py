"""Names a cache by what it was made from, so that a change to any of that makes it again."""

import functools
import hashlib
from pathlib import Path

_ROOT = Path(__file__).parents[2]


@functools.cache
def digest_of(*sources: Path | str) -> str:
    """Hash these files, and the Python files in these folders. A relative path starts above `kiosk`."""
    places = [_ROOT / source for source in sources]
    paths = (path for place in places for path in (sorted(place.rglob("*.py")) if place.is_dir() else [place]))
    return hashlib.sha256(b"".join(hashlib.sha256(path.read_bytes()).digest() for path in paths)).hexdigest()[:16]
