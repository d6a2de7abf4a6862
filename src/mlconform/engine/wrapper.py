"""Writes the start of a wrapper, for code that no binding could call."""

from mlconform.document.signatures import Signature
from mlconform.document.spec import spec
from mlconform.targets.launch import TargetOptions
from mlconform.targets.system import join_command
from mlconform.targets.worker.loading import split_target


def wrapper_for(target: str, operation: str, options: TargetOptions) -> str:
    """Return advice that ends in code, ready to paste."""
    signature = spec().signatures[operation]
    place, member = split_target(target)
    inputs = list(dict.fromkeys([*signature.arguments, *(["queries"] * ("queries" in signature.inputs))]))
    command = ["mlconform", "check", f"{place}:wrapped_{operation}", "--as", operation]
    command += ["--load", options.load] * (options.load != "module")
    command += ["--python", options.python] * bool(options.python)
    return "\n".join(
        [
            f"Paste this at the end of {place}, mend the call, and run: {join_command(command)}",
            f"def wrapped_{operation}({', '.join(inputs)}):",
            *(f"    # {one}: {signature.inputs[one].type}" for one in inputs),
            *(f"    {line}" for line in _usual_call(member or operation, signature, inputs)),
        ]
    )


def _usual_call(name: str, signature: Signature, inputs: list[str]) -> list[str]:
    rows = next(iter(signature.arguments))
    # Many cases have no queries.
    optional = "queries" in inputs and "queries" not in signature.arguments
    lines = [f"queries = {rows} if queries is None else queries"] * optional
    field = next((one for one in ("predictions", "labels") if one in signature.fields), "")
    if not (field and "queries" in inputs and name[0].isupper() and "." not in name):
        return [*lines, f"return {name.replace('.', '().', name[0].isupper())}({', '.join(inputs)})"]
    own = [one for one in signature.arguments if one != "queries"]
    fitted = f'"fitted": model.predict({rows}), ' * ("fitted" in signature.fields)
    return [
        *lines,
        f"model = {name}({', '.join(one for one in own if not signature.inputs[one].dimensions)})",
        f"model.fit({', '.join(one for one in own if signature.inputs[one].dimensions)})",
        f'return {{{fitted}"{field}": model.predict(queries)}}',
    ]
