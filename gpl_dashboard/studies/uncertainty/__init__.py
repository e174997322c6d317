"""How well a function's network can be known from a limited number of evaluations."""
