"""The judge: applies rules to facts and proves every anchor."""
