"""Gaussian processes on arrays: kernels, fitting, validation, posteriors and realisations."""
