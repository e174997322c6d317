"""The tabs of Analyse."""
