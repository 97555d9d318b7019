"""What is there: the owners of a listing, their files, and what ships."""
