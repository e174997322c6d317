"""The Landscape study's tabs."""
