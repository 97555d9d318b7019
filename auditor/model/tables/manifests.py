"""Manifests and marketplaces."""
