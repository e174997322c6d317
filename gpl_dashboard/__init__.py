"""See what a black-box optimisation problem looks like."""
