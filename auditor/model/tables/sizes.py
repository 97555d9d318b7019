"""What enters an agent's context."""
