"""Renders theorems and derivations, from the text that the prover reads."""

from mlconform.document.blocks import TheoremBlock
from mlconform.document.claims import CHECKED_TEXT, SLOPE, Chain, Step, with_condition
from mlconform.document.latex import Printer
from mlconform.site.laws import law_boxes
from mlconform.site.links import theorem_place
from mlconform.site.markup import boxed, display_maths, permalink

_DOMAINS = {
    "real": "real",
    "positive": "positive",
    "nonnegative": "non-negative",
    "unit": "strictly between 0 and 1",
    "bit": "0 or 1",
    "sign": "&minus;1 or +1",
    "count": "a positive integer",
    "index": "any index",
    "function": "any smooth function",
    "matrix": "a real matrix",
}
_RELATIONS = {"==": "=", "<=": r"\le", ">=": r"\ge", "<": "<", ">": ">"}


def typeset_claims(text: str, printer: Printer) -> str:
    return CHECKED_TEXT.sub(lambda match: _inline(match["text"], printer), text)


def _inline(text: str, printer: Printer) -> str:
    # A bar would end a table's cell.
    parts = (printer.latex(part).replace("|", r"\vert{}") for part in with_condition(text) if part)
    return " when ".join(f"${part}$" for part in parts)


def theorem_box(theorem: TheoremBlock, printer: Printer) -> str:
    stated = theorem.stated_definitions
    others = {name: value for name, value in theorem.where.items() if name not in stated}
    proof = boxed(
        "proof",
        f"Proof, {theorem.scope}",
        *_definitions("Write", others, printer),
        *_argument(theorem, printer),
        *_checked_directly(theorem, printer),
        _lemma(theorem),
        folded=True,
    )
    return boxed(
        "theorem",
        f"Theorem {permalink(theorem.id, theorem.id)}",
        typeset_claims(theorem.text.strip(), printer),
        *_definitions("Here", stated, printer),
        f"{_setting(theorem, printer)}\n{{ .setting }}" if theorem.let else "",
        proof,
        *law_boxes(theorem.id),
    )


def derivation_box(derivation: TheoremBlock, printer: Printer) -> str:
    return boxed(
        "derivation",
        f"Derivation {permalink(derivation.id, derivation.id)}",
        typeset_claims(derivation.text.strip(), printer),
        *_definitions("Write", derivation.where, printer),
        *_argument(derivation, printer),
        *_displays(derivation.claims, printer),
        _lemma(derivation),
        f"{_setting(derivation, printer)} Checked {derivation.scope}.\n{{ .setting }}".strip(),
        *law_boxes(derivation.id),
    )


def _lemma(theorem: TheoremBlock) -> str:
    return f"The rest is not machine-checked: {theorem.lemma}" if theorem.lemma else ""


def _setting(theorem: TheoremBlock, printer: Printer) -> str:
    """Say over what the symbols range. Those of one domain are named together."""
    names: dict[str, list[str]] = {}
    for name, domain in theorem.let.items():
        names.setdefault(domain, []).append(printer.latex(name))
    clauses = [f"${', '.join(each)}$ {_domain(domain, printer)}" for domain, each in names.items()]
    clauses += [_inline(text, printer) for text in theorem.assume]
    return f"For {'; '.join(clauses)}." if clauses else ""


def _domain(domain: str, printer: Printer) -> str:
    kind, _, sizes = domain.rstrip("]").partition("[")
    shape = r" \times ".join(printer.latex(size) for size in sizes.split(",") if size)
    if not sizes:
        return _DOMAINS[kind]
    if kind == "index":
        return f"any index below ${shape}$"
    return f"a sequence, {_DOMAINS[kind]}" if sizes == "oo" else f"of size ${shape}$, {_DOMAINS[kind]}"


def _definitions(word: str, where: dict[str, str], printer: Printer) -> list[str]:
    if not where:
        return []
    *others, last = (f"$\\displaystyle {printer.naming(*each)}$" for each in where.items())
    return [f"{word} {', '.join(others)}{' and ' * bool(others)}{last}.\n{{ .chain }}"]


def _argument(theorem: TheoremBlock, printer: Printer) -> list[str]:
    parts = [
        f"Take ${printer.latex(name)}$ at, and to either side of, {', '.join(map(str, points))}."
        for name, points in theorem.split.items()
    ]
    if theorem.induction:
        count = printer.latex(theorem.induction)
        parts.append(
            f"By induction: the claim holds at ${count} = 1$, and passes from ${count}$ to ${count} + 1$."
        )
    return parts + [line for chain in theorem.chains for line in _chain(chain, printer)]


def _chain(chain: Chain, printer: Printer) -> list[str]:
    """Each step is a paragraph, so that its reason can stand beside it or, on a phone, under it."""
    when = f" when {_inline(chain.condition, printer)}" if chain.condition else ""
    return [
        f"$\\displaystyle {printer.latex(chain.start)}${when}\n{{ .chain }}",
        *(
            f"$\\displaystyle {{}} {_RELATIONS[step.relation]} {printer.latex(step.expression)}$ "
            f'<span class="reason">{_reason(step, printer)}</span>\n{{ .step }}'
            for step in chain.steps
        ),
    ]


def _reason(step: Step, printer: Printer) -> str:
    if step.rule in (None, SLOPE):
        return step.reason
    page = theorem_place(str(step.rule))
    values = ", ".join(f"${printer.naming(name, value)}$" for name, value in step.chosen.items())
    return f"{step.reason} ([theorem]({page}){', with ' * bool(values)}{values})"


def _checked_directly(theorem: TheoremBlock, printer: Printer) -> list[str]:
    if theorem.claims:
        return [f"SymPy {'also ' * bool(theorem.steps)}verifies:", *_displays(theorem.claims, printer)]
    return [] if theorem.steps else ["SymPy verifies the statement directly, from the definitions."]


def _displays(claims: list[str], printer: Printer) -> list[str]:
    when = r" \quad\text{when } "
    return [display_maths(when.join(map(printer.latex, filter(None, with_condition(c))))) for c in claims]
