"""Findings over time: baseline, matching, adjudication, diff and history."""
