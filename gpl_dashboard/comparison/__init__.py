"""Divergences between models, and their embeddings and clusterings."""
