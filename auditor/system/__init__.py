"""What touches the machine beyond reading a file: git, child processes, outputs, progress."""
