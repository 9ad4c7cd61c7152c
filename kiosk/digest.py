"""Names a cache by what it was made from, so that a change to any of that makes it again."""

import hashlib
from pathlib import Path


def digest_of(*sources: Path) -> str:
    """A short hash of these files, and of the Python files in these folders."""
    paths = (path for source in sources for path in (sorted(source.rglob("*.py")) if source.is_dir() else [source]))
    return hashlib.sha256(b"".join(hashlib.sha256(path.read_bytes()).digest() for path in paths)).hexdigest()[:16]
