"""Turns a checklist manifest into a verdict."""
