"""Local optima networks of callables: descent, nodes, edges, depth and metrics."""
