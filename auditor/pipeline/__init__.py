"""Joins the two processes: a collector child, and the judge in the calling process."""
