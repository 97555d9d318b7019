"""What a skill needs once it is installed."""
