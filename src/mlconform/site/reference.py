"""Shows the reference's code beside each operation."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from mlconform.document.examples import reference_functions
from mlconform.site.markup import boxed, code


def reference_box(operation: str) -> str:
    source = code(_source_with_helpers(reference_functions()[operation]))
    return boxed("reference", "The reference", source, folded=True)


def _source_with_helpers(function: Callable[..., Any]) -> str:
    """Return a function's source, then that of the private helpers that it uses from its own module."""
    queue, namespace = [function], vars(inspect.getmodule(function))
    for each in queue:
        for name in dict.fromkeys(re.findall(r"\b_\w+", inspect.getsource(each))):
            helper = namespace.get(name)
            if getattr(helper, "__module__", None) == function.__module__ and helper and helper not in queue:
                queue.append(helper)
    return "\n\n".join(map(inspect.getsource, queue))
