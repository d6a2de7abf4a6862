"""Every operation of the spec in plain NumPy, with one module for each chapter."""
