"""The language server: `check`, as one types."""
