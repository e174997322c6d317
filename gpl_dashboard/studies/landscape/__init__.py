"""Landscape: a function's optima, and how they connect."""
