"""Linear models on data of any size: goes from a given answer to the optimum, in blocks of rows."""
