"""The `ml` of the laws: a target whose operations are called like Python functions.

This is the one place where the laws meet the engine.
"""

import contextlib
from functools import cache, partial

import hypothesis
import numpy as np
import pytest

from laws.answers import ABSORBED, Answer
from laws.ball import Ball
from mlconform.chapters import load
from mlconform.document.examples import reference_functions
from mlconform.document.spec import spec
from mlconform.engine.cases import deliver, request_for
from mlconform.engine.conventions import default_conventions
from mlconform.engine.declarations import read_declarations
from mlconform.oracles.generalised_linear.newton import EXTRA_ITERATIONS, TIGHT_TOLERANCE
from mlconform.targets.in_process import InProcess
from mlconform.targets.protocol import Declined, Raised, Returned, Untaken
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.shapes import has_nan, read_inputs, read_output


class NoAnswer(Exception):
    """The target raised, crashed or hung on an ordinary input."""


class Served:
    """A started target, with its conventions."""

    def __init__(self, target, declare):
        self.target = target
        self.declared = read_declarations(target.handshake.declarations, declare)

    @classmethod
    def in_process(cls, operation, subject, declare=None):
        return cls(InProcess.of(subject, operation), declare or {})


@cache
def reference(operation):
    return Served.in_process(operation, reference_functions()[operation])


class Implementation:
    """`serving(operation)` says which target answers. `whatever` lists the variants that the law allows."""

    def __init__(self, serving, whatever=()):
        self._serving, self._allowed, self._declined = serving, ABSORBED.union(whatever), ""

    def __repr__(self):
        return "ml"

    def __getattr__(self, name):
        if name not in spec().signatures:
            raise AttributeError(f"the spec has no operation {name}")
        return partial(self.call, name)

    def needs(self, name, *inputs):
        """Skip the law unless the target offers this operation, and takes these settings or hints."""
        handshake = self._serving(name).target.handshake
        if name not in handshake.operations:
            pytest.skip(f"the target does not offer {name}")
        if untaken := [each for each in inputs if each not in handshake.takes(name)]:
            pytest.skip(f"{name} does not take {', '.join(untaken)}")

    @contextlib.contextmanager
    def skipping_if_all_is_declined(self):
        """A law that is left with no example fails, unless it was the target that turned them down."""
        try:
            yield
        except hypothesis.errors.Unsatisfiable:
            if self._declined:
                pytest.skip(self._declined)
            raise

    @np.errstate(all="ignore")
    def call(self, name, *arguments, **settings):
        """Return the answer. An input outside the core domain, or one left open, rejects the example."""
        if arguments and isinstance(given := arguments[0], Ball):
            # The error of one elementwise answer passes through the next.
            inherited = given.through(partial(_by_reference, name)).radius
            return self.call(name, given.value) + Ball(0 * given.value, inherited)
        operation, signature = load(name), spec().signatures[name]
        inputs = _with_usual_hints(signature, dict(zip(signature.arguments, arguments)) | settings)
        changed = [
            k for k, slot in signature.settings.items() if not np.array_equal(inputs.get(k), slot.default)
        ]
        self.needs(name, *changed)
        target, conventions = self._serving(name).target, self._conventions(name)
        takes = target.handshake.takes(name)
        hypothesis.assume(admits(operation, inputs, "core") and not _is_clipped(inputs, conventions))
        case = deliver(operation, Case(name, "law", "core", inputs), takes, conventions)
        hypothesis.assume(case)

        [reply] = target.stream(name, [request_for(operation, case.inputs, takes, conventions)])
        if isinstance(reply, Untaken):
            pytest.skip(f"{name}: {reply.message}")
        may_refuse = _may_refuse(operation, case.inputs)
        if isinstance(reply, Declined) or (may_refuse and isinstance(reply, Raised) and reply.refusal):
            self._declined = f"{name}: {reply.message}"
            hypothesis.reject()
        if not isinstance(reply, Returned):
            raise NoAnswer(f"{name}: {reply.message}")
        output = read_output(signature, case.inputs, operation.read(reply.output, case.inputs))
        hypothesis.assume(not (may_refuse and has_nan(output)))
        return Answer(operation, case.inputs, conventions, output).result()

    def _conventions(self, name):
        conventions = default_conventions(name) | self._serving(name).declared[name]
        for key, block in spec().conventions_of[name].items():
            if block.kind == "variant" and conventions[key] != block.default and key not in self._allowed:
                pytest.skip(f"the law is not stated for {name} with {key}={conventions[key]}")
        return conventions


def _by_reference(name, values):
    try:
        return reference_functions()[name](values)
    except ValueError:
        # The budget reaches beyond the domain, so it bounds nothing.
        return np.full(np.shape(values), np.nan)


def _with_usual_hints(signature, given):
    """Send what the suite's core cases send: the rows to predict, a seed, and time to converge."""
    usual = {
        "queries": given.get("X", given.get("x")),
        "seed": 0,
        "tolerance": TIGHT_TOLERANCE,
        "max_iterations": EXTRA_ITERATIONS,
    }
    hints = {k: usual[k] for k, slot in signature.hints.items() if k in usual and slot.default is None}
    return read_inputs(signature, hints | given)


def _is_clipped(inputs, conventions):
    clip = conventions.get("clip", "none")
    least = {"none": 0, "eps": np.finfo(conventions["dtype"]).eps}.get(clip, clip)
    p = inputs.get("p", inputs.get("probabilities"))
    return clip != "none" and np.minimum(p, 1 - p).min() < float(least)


def _may_refuse(operation, inputs):
    blocks = spec().conventions_of[operation.name]
    return any(
        "raise" in blocks[k].values and use.applies(inputs) for k, use in operation.convention_uses.items()
    )
