"""The posteriors of the generative classifiers, in closed form and with a bound on their rounding."""
