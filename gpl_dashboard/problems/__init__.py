"""What is studied: functions, families, suites, formulas and tables, and how to sample them."""
