"""Readers for text, file names and document formats, used on both sides of the facts."""
