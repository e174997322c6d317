"""Stored runs: the store, the queue and the runner."""
