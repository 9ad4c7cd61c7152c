"""Makes and edits templates, and holds the rules for their wording."""
