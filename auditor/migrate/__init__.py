"""Turns what users stored with an earlier release into today's model. No other code knows an old version."""
