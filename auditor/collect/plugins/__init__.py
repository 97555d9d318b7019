"""Plugins: their manifests, marketplaces, hooks and servers."""
