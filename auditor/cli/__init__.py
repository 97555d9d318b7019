"""The command line: a module per command, and the one error boundary."""
