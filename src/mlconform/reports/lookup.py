"""The text of `mlconform list` and `mlconform explain`."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import groupby

from mlconform import UsageError
from mlconform.document.blocks import ExampleBlock, TheoremBlock
from mlconform.document.formulas import formula_sources
from mlconform.document.signatures import Signature
from mlconform.document.spec import Requirement, spec
from mlconform.engine.selection import select
from mlconform.spelling import suggestion
from mlconform.text import counted, without_latex


def listing(patterns: Sequence[str]) -> str:
    rules = [spec().requirements[rule] for rule in select(patterns)]
    lines: list[str] = []
    for chapter, in_chapter in groupby(rules, lambda rule: spec().signatures[rule.operation].chapter):
        lines.append(spec().chapters[chapter].title)
        for operation, own in groupby(in_chapter, lambda rule: rule.operation):
            lines.append(f"  {spec().signatures[operation]}")
            lines += [f"    {rule.id:<44} {rule.level}" for rule in own]
        lines.append("")
    operations = counted(len({rule.operation for rule in rules}), "operation")
    return "\n".join([*lines, f"{operations}, {counted(len(rules), 'requirement')}"])


def theorems_matching(patterns: Sequence[str]) -> list[TheoremBlock]:
    homes = spec().chapter_of_theorem
    chosen = set() if patterns else set(homes)
    for pattern in patterns:
        matching = {
            name for name, chapter in homes.items() if fnmatchcase(name, pattern) or chapter == pattern
        }
        if not matching:
            raise UsageError(
                f"No theorem matches {pattern}.{suggestion(pattern, [*homes, *spec().chapters])}"
            )
        chosen |= matching
    return [theorem for name, theorem in spec().theorems.items() if name in chosen]


def explanation(name: str) -> str:
    from mlconform.chapters import load_pitfalls

    rule = spec().requirements.get(name)
    signature = spec().signatures.get(rule.operation if rule else name)
    if signature is None:
        known = [*spec().requirements, *spec().signatures]
        raise UsageError(f"The spec has no requirement or operation {name}.{suggestion(name, known)}")
    rules = [rule] if rule else spec().requirements_of[name]
    pitfalls = [p for p in load_pitfalls(signature.name) if rule is None or rule.id in p.breaks]
    examples = spec().chapters[signature.chapter].blocks(ExampleBlock)
    sections = {
        "": [f"{each.id} ({each.level}): {each.text}" for each in rules],
        str(signature): list(_interface(signature)),
        "Formulas": list(_formulas(signature)),
        "Proved": list(_evidence(rules)),
        "Examples": [f"{e.call} = {e.result}" for e in examples if e.call.startswith(f"{signature.name}(")],
        "Conventions": list(_conventions(signature.name, with_shared=rule is None or rule.universal)),
        "Pitfalls": [pitfall.explanation for pitfall in pitfalls],
        "More": [f'The chapter "{spec().chapters[signature.chapter].title}", spec/{signature.chapter}.md'],
    }
    return "\n\n".join(
        "\n".join([*filter(None, [title]), *(_wrapped(line, "  " * bool(title)) for line in lines)])
        for title, lines in sections.items()
        if lines
    )


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(
        " ".join(without_latex(text).split()), 100, initial_indent=indent, subsequent_indent=f"{indent}  "
    )


def _interface(signature: Signature) -> Iterator[str]:
    yield signature.block.summary
    for name, slot in signature.inputs.items():
        default = "" if slot.default is None else f" = {slot.default!r}"
        yield f"{name} ({slot.type}{default}): {slot.meaning}"
    if signature.returns:
        yield f"Returns {signature.returns.type}: {signature.returns.meaning}"
    else:
        yield f"Returns a record. Enough is {', or '.join(map(' with '.join, signature.block.suffices))}."
        yield from (f"  .{name} ({slot.type}): {slot.meaning}" for name, slot in signature.fields.items())
    yield f"Valid inputs: {signature.block.preconditions}"
    yield f"Core domain: {signature.block.core}"


def _formulas(signature: Signature) -> Iterator[str]:
    """Yield the formulas that define the operation, and those that they use."""
    sources = formula_sources()
    queue = list(signature.block.formulas or {signature.name} & sources.keys())
    for name in queue:
        yield sources[name]
        used = dict.fromkeys(re.findall(r"(\w+)\(", sources[name]))
        queue += [other for other in used if other in sources and other not in queue]


def _evidence(rules: Sequence[Requirement]) -> Iterator[str]:
    for name in dict.fromkeys(proof for rule in rules for proof in rule.proofs):
        theorem = spec().theorems[name]
        yield f"{theorem.statement} ({name}, {theorem.scope})"


def _conventions(operation: str, with_shared: bool) -> Iterator[str]:
    blocks = spec().conventions_of[operation].values()
    skipped = [] if with_shared else [block.name for block in blocks if block.operations == "all"]
    for block in (block for block in blocks if block.name not in skipped):
        kind = "open choice" if block.kind == "open" else f"variant, {block.default} unless declared"
        values = " ".join(f"[{value}] {meaning}" for value, meaning in block.values.items())
        yield f"{block.name} ({kind}): {block.question} {values}"
    if skipped:
        yield f"Every operation also has {', '.join(skipped)}. For those: mlconform explain {operation}"
