"""The Uncertainty study's tabs."""
