"""Typed facts, findings and configuration: what the other parts share."""
