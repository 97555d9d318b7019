"""Registration surfaces: the files that must list every skill."""
