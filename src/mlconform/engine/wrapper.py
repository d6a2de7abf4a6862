"""Writes the start of a wrapper, for code that no binding could call."""

from pathlib import Path

from mlconform.document.spec import spec
from mlconform.targets.worker.loading import split_target


def wrapper_for(target: str, operation: str) -> str:
    """Return advice that ends in code, ready to paste."""
    signature = spec().signatures[operation]
    place, member = split_target(target)
    name = (member or operation).split(".")[0]
    inputs = list(dict.fromkeys([*signature.arguments, *(["queries"] * ("queries" in signature.inputs))]))
    data = ", ".join(one for one in signature.arguments if one != "queries")
    lines = [f"    # {one}: {signature.inputs[one].type}" for one in inputs]
    field = next((one for one in ("predictions", "labels") if one in signature.fields), "")
    if field and "queries" in inputs and name[0].isupper():
        settings = ", ".join(one for one in signature.arguments if not signature.inputs[one].dimensions)
        rows = ", ".join(one for one in data.split(", ") if signature.inputs[one].dimensions)
        lines += [f"    model = {name}({settings})", f"    model.fit({rows})"]
        lines.append(f'    return {{"{field}": model.predict(queries)}}')
    else:
        lines.append(f"    return {name}({', '.join(inputs)})")
    file = Path(place).name
    return "\n".join(
        [
            f"Paste this at the end of {file}, mend the call, and check "
            f"{file}:wrapped_{operation} --as {operation}",
            f"def wrapped_{operation}({', '.join(inputs)}):",
            *lines,
        ]
    )
