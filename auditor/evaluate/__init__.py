"""From evidence to a release decision: compose, verdict and the three stages."""
