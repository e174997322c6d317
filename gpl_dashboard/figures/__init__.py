"""Results as panels of plots and tables, for the app, the report and notebooks alike."""
