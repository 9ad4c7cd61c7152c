"""What ships in `assets/`, the starter templates made from it, and pose packs."""
