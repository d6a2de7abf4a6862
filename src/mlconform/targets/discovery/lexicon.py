"""The words by which code names an operation, beside the spec's own names and aliases.

A pattern matches snake case, and any underscore in a spelling may be left out.
"""


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_REGRESSION = _any("reg", r"regr\w*?")
_TREE = _any("trees?", r"arbol\w*?", r"arvore\w*?")

SPELLINGS = {
    "sigmoid": r"sigm|sigmo\w+?|logistic_(?:function|sigmoid)|시그모이드|сигмоида",
    "softmax": r"soft_max|소프트맥스",
    "entropy": r"entrop\w+?|(?:shannon|info|information|empirical)_(?:ent|entropy)|ent|熵|엔트로피|энтропия",
    "gini": r"基尼|지니|джини",
    "information_gain": r"(?:info|inf|information|entropy)_gain|gain|ganho|ganancia|信息增益|정보_?이득",
    "log_loss": _any(
        r"(?:binary_)?cross_entropy|binary_ce|nll", r"logi\w+?_(?:cost|loss)|neg\w*?_log_likelihood"
    ),
    "mean_squared_error": r"mean_squared?_(?:error|loss)|squared?_(?:error|loss)|l2_loss|eqm|ecm|均方误差",
    "mean_absolute_error": r"mean_abs\w*?_(?:error|loss)",
    "accuracy": r"ac+ura[cz]\w+?|exactitud|准确率|정확도",
    "precision": r"precisao|精确率|정밀도",
    "recall": r"revocacao|sensibilidade?|召回率|재현율",
    "f1": r"f_1|f1_measure",
    "confusion_matrix": r"conf\w*?_mat\w*?|matriz_(?:de_)?confus\w+?|混淆矩阵",
    "standardize": _any(
        r"standardi[sz]\w+?|z_score\w*?|standard_scal\w+?", r"padroniz\w+?|estandariz\w+?|标准化|표준화"
    ),
    "least_squares": _any(
        rf"(?:lin|linear|lineal)_{_REGRESSION}|{_REGRESSION}_(?:linear|lineal)",
        r"(?:ordinary_)?least_squares?|normal_eq\w*?|linear_model|线性回归|선형_회귀",
    ),
    "ridge": rf"ridge(?:_{_REGRESSION})?|{_REGRESSION}_ridge|岭回归",
    "polynomial_regression": rf"poly\w*?_{_REGRESSION}",
    "polynomial_features": r"poly\w*?_features?",
    "logistic_regression": _any(
        rf"(?:log|logistic\w?|logit)_{_REGRESSION}|{_REGRESSION}_logistica", r"逻辑回归|로지스틱_회귀"
    ),
    "linear_svm": r"support_vector_(?:machines?|classifier)|svc|支持向量机",
    "knn": r"k_nn|(?:k_)?nearest_neighbou?rs?|k_neighbou?rs?|k_nearest|vizinhos?|vecinos?|近邻|최근접_이웃",
    "decision_tree": _any(
        rf"(?:decision|classification|cart|d)_{_TREE}|{_TREE}(?:_de)?(?:_decis\w+?)?", r"dt|决策树|결정_트리"
    ),
    "regression_tree": rf"{_REGRESSION}_{_TREE}|(?:decision_)?{_TREE}_{_REGRESSION}|cart_{_REGRESSION}",
    "id3_tree": r"id_3(?:_decision)?(?:_tree)?",
    "random_forest": rf"random_forests?(?:_{_REGRESSION})?|随机森林",
    "adaboost": r"ada_boost\w*?|adaptive_boosting",
    "gradient_boosting": rf"grad\w*?_boost\w*?(?:_decision)?(?:_trees?)?(?:_{_REGRESSION})?|gbrt",
    "newton_boosting": rf"xg_boost(?:_{_REGRESSION})?",
    "majority_vote": r"majority_(?:vot\w+?|cnt|count|class|label)|most_common_(?:label|class)",
}
# What to try next, if the code is not the operation that its name suggests first.
NEXT = {
    "decision_tree": ("id3_tree", "regression_tree"),
    "id3_tree": ("decision_tree",),
    "linear_svm": ("kernel_svm",),
    "kernel_svm": ("linear_svm",),
    "logistic_loss": ("log_loss",),
    "log_loss": ("logistic_loss",),
    "polynomial_regression": ("least_squares",),
    "ridge": ("logistic_regression",),
}

# Spellings that are also everyday words, or that several formulas share.
AMBIGUOUS = _any(
    r"entrop\w+|ent|gini\w*|gain|ganho|ganancia|odds|logi\w+|auc|roc|rbf|hinge|mse|mae|nll|acc|f1|precision",
    r"recall|\w*cross_?entropy|squared?_?(?:error|loss)|trees?|dt|forest|smo|poisson|majority\w*|most_\w+",
    r"\w*likelihood|linear_?model",
)
# Spellings that mostly mean something else.
VAGUE = _any(
    r"split\w*|average|vote|stack|forward\w*|backward\w*|back_?prop\w*|mlp|neural_?network|feed_?forward",
    r"cascade|gd|resample|bootstrap|decision_?function|net_?input|select_?model|confusion|sensitivity",
    r"\w*descent",
)
# Words that leave the meaning of a name as it is.
FILLER = _any(
    r"\d+|v\d|my|our|own|custom|manual|hand|scratch|from|by|simple|basic|plain|naive|vanilla|stable|safe|fast",
    r"numpy|np|vectori[sz]ed|impl\w*|calc\w*|compute|get|find|cal|eval\w*|func\w*|fn|model|classifi\w+",
    r"classify|algo\w*|method|score|metric|value|index|impurity|loss|cost|activation|binary|fit|train\w*",
    r"learn\w*|build\w*|create|grow|make|the|of|with|using|grad|gradient|[ad]e?scent|gd|sgd|batch|mini",
    r"stoc\w*|closed|form|newton|solver?|ordinary|multiple|estimator|multi(?:variate|variable)|univariate",
    r"linear|data|labels?|predict\w*|decision|soft|margin|kernel|normal|equations?|计算|계산",
)
# Words that change it.
SOMETHING_ELSE = _any(
    r"d|dx|der|deriv\w*|prime|diff|inv|inverse|back\w*|hard|leaky|step|update|node|leaf|stump|base|abstract",
    r"mixin|util\w*|tests?|plot\w*|print|show|draw|visual\w*|display|demo|example|main|load|save|store|grab",
    r"export|report|cv|tun\w+|root|log|rmse|percentage|weighted|balanced|top|macro|micro|cond\w*|relative",
    r"joint|ratio|partition|split|prun\w+|bayes\w*|local\w*|lasso|elastic|l1|robust|huber|quantile|softmax",
    r"multi(?:class|nomial|label)?|ovr|ovo|categorical|c4|c45|extra|isolation|kd|ball|search|syntax|parse",
    r"coefficient|pca|cluster\w*|imput\w+|squared|regress\w*|depth|height|size|count|num|errors?|curve",
    r"weights?|layer|torch|tf|keras|sklearn|time|each|per|penalty|agent|random|clone|copy|compare",
)
OTHER_MODELS = _any(
    r"bayes|perceptron|k_?means|lasso|elastic|pca|lda|discriminant|neural|mlp|softmax_?reg|dbscan|mixture",
    r"c4_?5|svr",
)
# The name of a function that fits some model.
TRAINER = _any(
    r"\w*(?:grad\w*?_?[ad]\w*scent|newton|irls|regres)\w*|model|optimi[sz]e|classify\d?",
    r"(?:\w+_)?(?:fit|train|trein\w+|entren\w+|gd|sgd)(?:_\w+)?",
)

# What the body of a model shows, the most telling first.
MODEL_SIGNS = {
    "adaboost": r"ada_?boost",
    "decision_tree": r"gini|entrop|best_?split|熵|엔트로피",
    "knn": r"neighbo|nearest|argsort|近邻|이웃",
    "linear_svm": r"hinge|svm|support.?vector|支持向量",
    "logistic_regression": r"sigmo|expit|logistic|exp\(\s*-|逻辑|로지스틱",
    "least_squares": r"inv\(|lstsq|solve\(|\.I\b|dot\(|matmul| @ |slope|线性回归|선형",
}
# What the body of a function shows if it trains a linear model: a loop with an update, or a linear solve.
TRAINING_SIGNS = (
    r"(?s)\b(?:for|while)\b.*?(?:\b(\w+) *= *\1 *[-+]|\w *[-+]=) *\(?[\w.]+(?: */ *\w+\)?)? *\*",
    r"(?:inv|lstsq|solve)\(.*(?:\.T\b|transpose)|\.T\b.*\.I\b",
)
# Scaled inside, the data gives weights that mean nothing without the scales.
RESCALES = r"std\(|normali[sz]|standardi[sz]|scaler"
# What the body of a short function shows: how many parameters it has, and patterns that all occur.
FORMULA_SIGNS = {
    "sigmoid": ((1,), [r"/ *\( *1\.?0? *\+ *\(?[\w.]*(?:exp\(|e *\*\*|pow\w*\([\w.]*e,)[ (]*-"]),
    "softmax": ((1,), [r"exp\(", r"/ *[\w.]*sum\(|/ *\w+\.sum\("]),
    "entropy": ((1,), [r"log2\(|log\(.*, *2\)"]),
    "standardize": ((1, 2), [r"mean\(", r"std\(", r"\) */"]),
    "log_loss": ((2,), [r"log\( *1\.?0? *- *\w+"]),
    "mean_squared_error": ((2,), [r"mean\(|/ *len\(", r"\(\w+ *- *\w+\) *\*\* *2|square\(\w+ *- *\w+\)"]),
    "accuracy": ((2,), [r"(?:mean|sum)\(\w+ *== *\w+\)"]),
    "rbf_kernel": ((3,), [r"exp\( *-", r"sigma|gamma"]),
}
