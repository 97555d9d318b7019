"""The `powers` rows: what skills, plugins and a project can make a host do; and the `tokens` that they hold."""
