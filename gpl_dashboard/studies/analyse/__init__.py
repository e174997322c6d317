"""From a table of evaluated designs to a verdict, candidate optima and the next experiments."""
