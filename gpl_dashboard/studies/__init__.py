"""Each study turns a spec into seeded tasks, and their records into a result."""
