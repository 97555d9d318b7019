"""The collector: says what is in a repository, never what is wrong with it."""
