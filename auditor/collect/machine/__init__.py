"""The facts of a user's machine. Unlike a repository, it is read through its links, and only where hosts look."""
