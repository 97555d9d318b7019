"""The `powers` rows: what skills, plugins and a project can make a host do."""
