"""A module per output format."""
