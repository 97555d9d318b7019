"""Scripts: their syntax, their imports, and how they are started."""
