"""The code with which the reference checks its inputs."""

from mlconform.site.definitions import namespace
from mlconform.site.markup import code
from mlconform.site.reference import INPUT_CHECKS


def render() -> str:
    return code("\n\n\n".join(definition.source for definition in namespace(INPUT_CHECKS).values()))
