"""Merges evaluators' results into one."""
