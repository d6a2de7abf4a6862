"""The names that people give to parameters, methods and results, as patterns on snake case."""

from __future__ import annotations

import functools
import re
from collections.abc import Collection


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_COUNT = r"(?:n|nb|no|num|number|numero|max|maximum|total|n_max)_?(?:of_)?"
_TIMES = r"(?:iter|iters|itr|itrs|its?|itera\w*|ep[ho]\w+|steps?|cycles?|loops?)"
_MEMBERS = r"(?:estimat\w*|trees?|clfs?|classifiers?|learners?|stumps?|models?|rounds?|boost\w*|weak\w*)"
_AT_START = r"(?:init\w*_|start\w*_)?{}(?:_(?:in|init\w*|start|now|curr\w*))?"

_VECTOR = r"(?:ws?|wts?|weights?|th?eth?as?|θ|betas?|coef\w*|param\w*|pesos?|m|slope|(?:w|b|theta|beta)_?1)"
_SCALAR = r"(?:b|c|bias|intercept|(?:w|b|theta|beta)_?0)"
WEIGHTS = _any(_VECTOR, r"(?:w|theta)_\w+", r"\w+_(?:w|weights|theta)")
INTERCEPT = _any(_SCALAR, r"b_\w+", r"\w+_(?:b|bias|intercept)")
PREDICTIONS = r"\w*(?:pred|y_?hat|previs)\w*|results?"
# A record of every step, or a step's direction.
HISTORY = r"\w*(?:hist|list|path|all_|_all|grad|deriv|delta|old|prev_|init)\w*|d_?[wb]|d_\w+"
DEPTH = r"\w*(?:depth|deep|level|height|prof|nivel|altura)\w*"
COUNTS = {
    "tp": r"tps?|vp|true_?pos\w*",
    "fp": r"fps?|false_?pos\w*",
    "fn": r"fns?|false_?neg\w*",
    "tn": r"tns?|vn|true_?neg\w*",
}
# Fields that together are an answer, by the names of the parts of a result.
FIELDS = [
    {"fpr": r"\w*(?:fpr|false_?pos)\w*", "tpr": r"\w*(?:tpr|true_?pos)\w*"},
    {"precision": r"\w*prec\w*", "recall": r"\w*rec(?:all)?s?(?:_\w+)?"},
    {"duals": r"alphas?|lambdas?|duals?|multipliers", "intercept": _SCALAR},
]
SHORT_NAMES = {
    "accuracy": r"\w*_?ac+ura[cz]\w*|\w+_acc|exactitud",
    "precision": r"precis\w+",
    "recall": r"revoca\w+|sensi\w+",
    "f1": r"f_?1\w*|f_?(?:measure|score)",
    "confusion_matrix": r"cm|conf\w*|matri\w+",
    "r2": r"r_?(?:2|sq)\w*",
}
# The parts of a node of a tree. Of several names that a node has, the earlier pattern counts.
NODE_PARTS = {
    "left": [r"left\w*|l|l_?(?:child|tree|node)|(?:true|yes)_?\w*|tb|\w+_left"],
    "right": [r"right\w*|r|r_?(?:child|tree|node)|(?:false|no)(?:_\w+|child|branch)?|fb|\w+_right"],
    "children": [r"child\w*|branch\w*|sub_?trees?|tree|nodes|next"],
    "feature": [
        r"(?:\w+_)?(?:feat|attr|col|var|dim|axis)[a-z]*_?(?:i|j|id|idx|ind|index)?|sp\w*_?ind\w*",
        r"\w*(?:feat|attr)\w*_name|index|idx|j",
    ],
    "threshold": [r"\w*thresh?\w*|(?:sp\w*|cut)_?(?:val\w*|point|off)?", r"\w*val(?:ue)?|s"],
    "leaf": [r"\w*(?:label|pred|output|result|answer)\w*|(?:\w+_)?class", r"(?:leaf_?)?val(?:ue)?|leaf|mean"],
}

FIT = _any(
    r"(?:fit|train|learn|trein|entren|ajust|optimi[sz]e|solve|apprend|obuch)\w*|\w+_(?:fit|train)",
    r"\w*(?:grad\w*_?[ad]\w*scent|normal_eq\w*|smo|regres\w*)|gd|sgd",
    r"(?:build|create|grow|make|generate|construct)(?:_?(?:decision_)?(?:tree|forest|model))?",
)
PREDICT = _any(
    r"(?:predict|classif|pred[ie]z|prev[ei]|predec|clasif|infer|forecast)\w*",
    r"\w+_(?:predict\w*|classify)|pred|__call__|forward|hypothesis|transform",
)
PROBABILITIES = r"predict_(?:class_)?prob\w*"
# What a function beside a model does, if it is not the predictor.
NO_PREDICTOR = (
    r"\w*(?:cost|loss|err|acc|score|eval|plot|print|show|draw|grad|updat|init|split|prun|save|load)\w*"
)

_TRUTH = r"\w*(?:outcome|true|truth|actual|real|gold|expected|observed|target|verdad)\w*|gt"
_GUESS = r"\w*(?:forecast|pred|hat|estimat|guess|prob|score|logit|output|previs)\w*"
_LABELS = r"ys?|t|y_\w+|\w+_y|\w*labels?\w*|targets?|class(?:es)?|rotulos?|etiquetas?|outputs?|response"
_ROWS = (
    r"xs?|x_\w+|\w+_x|\w*(?:data|dados|datos)\w*|features?|inputs?|samples|examples|rows|points|df|train\w*"
)

# As in `np_x_train`.
_TYPE = r"(?:(?:np|df|arr?|mat)_?)?"
# A strong name beats a weak one: in f(x, train_x, train_y), x is the query.
STRONG = {
    "y_true": _TRUTH,
    "y_pred": _GUESS,
    "p": _GUESS,
    "scores": _GUESS,
    "probabilities": _GUESS,
    "y": _any(
        rf"ys?|{_TYPE}y_?(?:tr|train\w*|true|data|arr|mat)",
        r"train\w*(?:y|labels?|targets?)|\w*labels?|targets?",
    ),
    "queries": rf"(?!{_TYPE}y_|\w*_y$|\w*label)"
    + _any(r"\w*(?:test|quer|new|unknown|nov[oa]|nuev)\w*", r"in_?x|q|x_?pred\w*"),
    "X": rf"{_TYPE}x_?(?:tr|train\w*|data)|train\w*(?:x|data|set|features|rows)|data_?set",
}
WEAK = {
    "y_true": _LABELS,
    "y_pred": r"p|h|a|al|out",
    "p": r"h|a|al|out|q",
    "scores": r"p|s|out",
    "probabilities": r"p|h|a|al|out|q",
    "y": _LABELS,
    "X": _ROWS,
    "x": _ROWS,
    "w": WEIGHTS,
    "queries": _any(
        _ROWS, r"row|point|sample|example|instance|observation|item|record|\w*_(?:row|point|vec\w*)"
    ),
    "counts": r"[xy]s?|\w*(?:labels?|count|prob|freq|class|dist|target|data)\w*|ps?|rows|s",
    "labels": _any(_LABELS, r"parent\w*"),
}
# The model that an ensemble is to repeat.
MEMBER = r"(?:base|weak)_?\w*|estimator|learner|classifier|clf|model"
# Rows that code only reports on.
HELD_OUT = {
    "X": r"x_?(?:val|dev|cv)\w*|(?:val|dev|orig)\w*_?(?:x|data|set)",
    "y": rf"{_TYPE}y_?(?:test|te|val|dev|cv)\w*|(?:test|val|dev)\w*_?(?:y|labels?|targets?)",
}

STRENGTH = _any(
    r"(?:l2_?)?(?:l|lam|lamb|lambd|lambda|lamda|lmbda|lmbd|lmb|lbd|lbda|λ|l2|ridge)"
    r"_?(?:reg\w*|param\w*|coef\w*|val\w*|penalty|strength|factor|l2|2)?",
    r"(?:reg\w*|ridge|penalty)_(?:lambda|lamda|lam|l2)|weight_decay",
)
# The strengths of the two parts of an elastic net's penalty. A lasso has only the first.
_PART = r"(?:l{0}|{1})(?:_?(?:pen|reg|lam|coef|param|strength|alpha|factor)\w*)?|(?:lam\w*|alpha|reg)_?l?{0}"
L1_STRENGTH, L2_STRENGTH = _PART.format(1, "lasso"), _PART.format(2, "ridge")
# These may be the strength of the penalty or its inverse.
EITHER_WAY = _any(
    r"reg|regulari[sz](?:ation|er)|strength|penalty",
    r"(?:l2_)?(?:reg|regul\w*?|penalty)_(?:param\w*|strength|factor|coef\w*|term|rate|const\w*)",
)

NEIGHBOURS = rf"(?:top_?)?k|{_COUNT}(?:k|neighbou?rs?)|k_(?:neighbou?rs?|val\w*|nearest|num)|neighbou?rs"
RATE = r"lr|l_?rate|\w*learn\w*_?rate\w*|eta0?|step_?size|rate|step|ta[xs]a\w*"

# The sources that a parameter may stand for, likeliest first. An operation is offered those that it has.
SETTINGS: list[tuple[str, tuple[str, ...]]] = [
    (r"c", ("C", "1/penalty", "penalty", "coef0")),
    (STRENGTH, ("penalty", "1/C", "C")),
    (EITHER_WAY, ("penalty", "1/C", "1/penalty", "C")),
    (r"ccp_alpha", ("penalty",)),
    (rf"alpha|alfa|k|laplace\w*|\w*smooth\w*|pseudo\w*|{STRENGTH}", ("smoothing",)),
    (r"feature_range|(?:new|target|output)_range", ("ends_as_pair",)),
    (r"class_priors?|priors?", ("priors",)),
    (r"(?:l1|mix\w*)_?(?:ratio|rate)?(?<!l1)|ratio|rho|r", ("l1_ratio",)),
    (r"eps|e|tube", ("epsilon",)),
    (r"(?:is_|use_|distance_)?weighted|use_weights", ("by_distance",)),
    (RATE, ("step_size", "learning_rate")),
    (r"shrinkage", ("learning_rate",)),
    (r"alpha|alfa", ("step_size", "penalty", "learning_rate", "1/C", "gamma")),
    (rf"{_COUNT}{_MEMBERS}|{_MEMBERS}_(?:num|count)|rounds", ("rounds", "n_estimators")),
    (rf"(?:{_COUNT})?{_TIMES}(?:_(?:num|count|max|times))?", ("steps", "max_iterations", "rounds")),
    (r"\w*tol|toler\w*|eps|epsilon|precision|converge\w*|stop\w*", ("tolerance", "hairline")),
    (r"(?:fit|add|use|include|with)_(?:intercept|bias)", ("fit_intercept",)),
    (r"(?:sample|row|instance)_?weights?", ("sample_weight",)),
    (NEIGHBOURS, ("k",)),
    (
        r"(?:tree_)?max(?:imum)?_?(?:tree_)?(?:depth|deep|height|level)|depth_limit|prof\w*_max\w*",
        ("max_depth",),
    ),
    (r"min_samples?_split", ("min_samples_split",)),
    (r"min_samples?_leaf", ("min_samples_leaf",)),
    (r"min_impurity_decrease|min_gain", ("min_gain", "=0.0")),
    (r"gamma|min_split_gain", ("split_cost",)),
    (r"max_features?|mtry|(?:n|num)_feat(?:s|ures?)?", ("max_features", "n_columns")),
    (r"random_state|(?:random_)?seed", ("seed",)),
    (rf"cv|k|(?:{_COUNT}|k_?)?(?:folds?|splits)|folds?_(?:num|count)", ("n_folds",)),
    (r"oob_score", ("oob",)),
    (r"degree?|gra[ud]o?|ordem|deg|power|order|[dpn]|poly_?degree", ("degree",)),
    (r"sigma|sig|bandwidth|std", ("sigma", "width")),
    (r"sigma_?(?:2|sq\w*)|variance", ("variance",)),
    (r"coef_?0?|c0|const\w*|offset|r", ("coef0",)),
    (r"estimators|base_models|base_estimators|models|clfs", ("members",)),
    (r"final_estimator|meta_model|meta_estimator|meta_regressor", ("combiner",)),
]

# A tree's own limit that has no exact counterpart in the spec is lifted.
LIFTED = [
    (r"min(?:imum)?_?(?:impurity\w*|\w*gain|var_red|\w*decrease|improvement)|eps|epsilon|tol_?s", "=0.0"),
    (r"min(?:imum)?_?(?:num_)?(?:samples?|size|(?:leaf|split|node|obs|child)\w*|instances|rows)", "=1"),
    (r"leaf_size|tol_?n", "=1"),
    (r"max_leaf_nodes", "=None"),
]

# What a model's parameter with no default is given, if it is none of the operation's inputs.
MODEL_FILLERS = [
    (_AT_START.format(_VECTOR) + "|w0", ("zeros", "zeros+1", "zeros_as_row")),
    # A subscript of 0 may also mark the point at which a descent starts.
    (_AT_START.format(_SCALAR), ("=0.0", "zeros", "zeros+1")),
    (rf"{_COUNT}(?:features?|inputs?|dims?|dimensions?|columns|cols)|dim|d", ("n_columns",)),
    (r"(?:(?:input|data|x)_)?shape", ("shape",)),
    (r"(?:input|feature)s?_(?:dim|size|num|count)", ("n_columns",)),
    (rf"{_COUNT}(?:samples?|rows|examples|points)|m|n|\w*batch_?size", ("n_rows",)),
    (
        r"(?:target|label|class|outcome|y)_?(?:name|col\w*|attr\w*|var\w*|feature)|target|label",
        ("label_name",),
    ),
    (
        r"(?:feat(?:ure)?s?|attr(?:ibute)?s?|col(?:umn)?s?)(?:_?(?:names?|list|labels|left))?",
        ("column_names",),
    ),
    (r"\w+_(?:features|attributes)|\w*labels|headers?", ("column_names",)),
    (r"(?:cur\w*_)?(?:depth|level)|counter", ("=0", "=1")),
    (r"parent\w*|default\w*", ("=None",)),
    (r"(?:is_)?classifi(?:er|cation)", ("=True",)),
    (r"max_pass\w*", ("=20",)),
    (r"p", ("=2",)),
    (r"(?:poly\w*_)?degree|gra[ud]o?", ("=1",)),
]
CLASS_COUNT = rf"{_COUNT}(?:class(?:es)?|labels)|class_(?:num|count)"
# The same for any function.
FILLERS = [
    (CLASS_COUNT, ("n_classes",)),
    (r"total\w*", ("total",)),
    (r"(?:unique|all|possible)_(?:class(?:es)?|labels)|classes|class_(?:list|values)", ("classes",)),
    (r"(?:sample_|row_)?(?:ids|idxs?|indices|indexes)", ("all_rows",)),
    (r"verbos\w*|print\w*|debug|plot\w*|show\w*", ("=False",)),
    (r"random_state|(?:random_)?seed", ("=0",)),
    (r"thresh\w*|cutoff", ("=0.5",)),
    (r"eps|epsilon", ("=1e-15",)),
    (r"pos\w*_(?:label|class)|beta", ("=1",)),
]

# Of the words that a parameter may be given, these ask for what the spec describes.
USUAL_WORDS = r"l_?2|ridge|euclid\w*|gini|entropy|mse|squared?\w*|linear|uniform|batch|class\w*"
# A switch for rescaling the data before the fit, and one for that or for the intercept.
RESCALES = r"\w*(?:normal|standard|scal[ei])\w*|norm"
PREPARES = _any(RESCALES, r"\w*(?:bias|intercept|b_?0|ones|const|offset|cent[er])\w*")
# A switch that turns the penalty on.
PENALISES = r"(?:use_|with_|is_|apply_)?(?:ridge|l2|reg|regul\w*|penal\w*)"

# Parameters that leave the mathematics alone.
HARMLESS = r"verbos\w*|print\w*|debug|plot\w*|show\w*|n_jobs|copy\w*|random_state|(?:random_)?seed"


def is_fit(inputs: Collection[str], arguments: Collection[str]) -> bool:
    """A fit learns from targets, and can then be asked about other rows."""
    return "y" in arguments and "queries" in inputs


@functools.lru_cache(maxsize=None)
def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower().strip("_") or name


@functools.lru_cache(maxsize=None)
def is_called(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, name if name.startswith("__") else snake_case(name)))
