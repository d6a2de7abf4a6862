"""The code with which the reference checks its inputs."""

from mlconform.site.definitions import INPUT_CHECKS, namespace
from mlconform.site.markup import code


def render() -> str:
    return code("\n\n\n".join(definition.source for definition in namespace(INPUT_CHECKS).values()))
