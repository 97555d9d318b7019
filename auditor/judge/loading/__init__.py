"""What the hosts make of one repository: the hosts' files, applied to its skills and its installs."""
