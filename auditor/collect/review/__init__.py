"""The facts that only a comparison of two revisions needs."""
