"""What the judge needs to rehearse an install: commands, marketplaces, manifests, and where skills lie."""
