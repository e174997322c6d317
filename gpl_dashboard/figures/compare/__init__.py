"""The plots and tables of a comparison."""
