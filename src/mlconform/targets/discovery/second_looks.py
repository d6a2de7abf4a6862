"""Lets the body of a definition overrule its name, or show that it is two implementations in one."""

import ast
import re
from collections.abc import Iterator

from mlconform.targets.discovery import lexicon, words
from mlconform.targets.discovery.words import Certainty, Meaning
from mlconform.targets.worker.names import RATE, STRENGTH, is_called

_LINEAR = ("logistic_regression", "linear_svm", "least_squares", "ridge", "lasso")
_CLASSIFIES = r"gini|entrop|log|classif|bincount|counter|most_common|mode\(|vote"
_AVERAGES_CLASSES = r"macro|average|for .* in .*(?:unique|classes|labels|set\()"


def corrected(meaning: Meaning, name: str, source: str, is_class: bool) -> Meaning | None:
    """`source` is the text of the definition and of its helpers."""
    first, source = meaning.operations[0], source.lower()

    def shows(pattern: str) -> bool:
        return bool(re.search(pattern, source))

    def rather(*operations: str, at_most: Certainty = Certainty.SURE) -> Meaning:
        return Meaning(
            tuple(words.in_spec([*operations, *meaning.operations])), min(meaning.certainty, at_most)
        )

    if first == "information_gain" and not shows("entrop|log"):
        return None
    if first == "linear_discriminant" and not shows("predict|classif"):
        return None
    is_bayes = first in ("linear_discriminant", "gaussian_naive_bayes")
    if is_bayes and shows(r"cov|det\(") and not re.search(r"lda|linear|fisher|naive|nb", name.lower()):
        # Each class may have a covariance matrix of its own.
        return rather(*["linear_discriminant"] * shows("cov"), at_most=Certainty.REMOTE)
    is_radial = shows(r"exp\(.*(?:sigma|gamma)") and not shows(r"linear|['\"]lin|[(,] *kernel\w* *[=,:)]")
    if first == "linear_svm" and is_radial:
        return Meaning(("kernel_svm",), min(meaning.certainty, Certainty.POSSIBLE))
    if first == "decision_tree" and not shows(_CLASSIFIES):
        return rather("regression_tree")
    if (
        first == "knn"
        and shows(r"mean|average|sum\(.*/")
        and not shows(_CLASSIFIES + r"|(?<![1-9])\.5|clf|proba|round|\.count|unique|argmax")
    ):
        return rather("knn_regression", at_most=Certainty.LIKELY)
    if first == "gradient_boosting" and shows("hess") and shows("regulari|lambda_|reg_"):
        return rather("newton_boosting", at_most=Certainty.POSSIBLE)
    if (
        first == "logistic_regression"
        and shows("softmax")
        and not shows(r"sigmo|expit|1\.?0? *\+ *[\w.]*exp")
    ):
        return rather("softmax_regression")
    if (
        first == "gaussian_naive_bayes"
        and "gauss" not in name.lower()
        and not shows(r"std|\bvar|\.var|sigma")
    ):
        # It may as well count the values of categories, or read words.
        return rather("multinomial_naive_bayes", "bernoulli_naive_bayes", at_most=Certainty.REMOTE)
    if first in ("precision", "recall", "f1") and shows(_AVERAGES_CLASSES) and shows(r"mean\(|/ *len\("):
        return rather(at_most=Certainty.REMOTE)
    if first == "perceptron" and shows(r"sigmo|exp\(|tanh|hidden"):
        return rather(at_most=Certainty.REMOTE)
    is_doubtful = (
        (first.endswith("tree") and shows("gain_?(?:ratio|rate)|split_?info|intrinsic"))
        or (first in _LINEAR and not is_class and shows(lexicon.RESCALES))
        or (first in ("precision", "recall", "f1") and shows(_AVERAGES_CLASSES))
    )
    return rather(at_most=Certainty.POSSIBLE) if is_doubtful else meaning


def further_meanings(meaning: Meaning, node: ast.AST, source: str) -> Iterator[Meaning]:
    """A regression may also have a penalty, and a classifier may also take more classes, or regress."""
    first, source, others = meaning.operations[0], source.lower(), []
    functions = node.body if isinstance(node, ast.ClassDef) else [node]
    signatures = (one.args for one in functions if isinstance(one, ast.FunctionDef))
    parameters = {one.arg for signature in signatures for one in (*signature.args, *signature.kwonlyargs)}
    # Beside a step size of another name, alpha is a penalty.
    has_alpha = "alpha" in parameters and any(is_called(name, RATE) for name in parameters)
    if first == "least_squares" and (has_alpha or any(is_called(name, STRENGTH) for name in parameters)):
        others = [] if re.search(r"l1|lasso|sign\(", source) else ["ridge"]
    elif first == "logistic_regression" and re.search(lexicon.SEVERAL_CLASSES, source):
        others = ["softmax_regression"]
    elif first in ("knn", "decision_tree") and re.search(r"""== *["']regr|\bif [\w.]*regress""", source):
        others = [{"knn": "knn_regression", "decision_tree": "regression_tree"}[first]]
    yield from (
        Meaning((other,), min(meaning.certainty, Certainty.LIKELY)) for other in words.in_spec(others)
    )
