"""mlpack, through its Python bindings. The trees get the caller's own arrays, as they do by default."""

import mlpack

NAME = "mlpack"
VERSION = mlpack.__version__

if not hasattr(mlpack, "decision_tree_train"):
    raise ImportError(f"The adapter needs the bindings of mlpack 4.8 or later, and this is {VERSION}.")
