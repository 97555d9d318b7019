"""Judges work against a specification: mechanical checks, acceptance criteria, consensus, gaps."""
