"""What documents say: frontmatter, links and named paths, and the one resolver."""
