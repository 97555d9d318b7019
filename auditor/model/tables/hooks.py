"""Hooks and servers."""
