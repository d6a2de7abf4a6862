"""PyTorch with TorchMetrics. Tensors share the arrays' memory, so a change to an input is seen."""

import torch
import torchmetrics

NAME = "PyTorch"
VERSION = f"{torch.__version__} with TorchMetrics {torchmetrics.__version__}"

if torch.__version__ < "2.6":  # It compares as a version, not as text.
    raise ImportError(
        f"The adapter needs the weighted losses of PyTorch 2.6 or later, and this is {VERSION}."
    )
