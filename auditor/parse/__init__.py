"""Bytes to structure: text, names, Markdown, YAML, JSON, TOML and Python. Both processes use it."""
