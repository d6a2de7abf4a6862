"""The words by which code names an operation, beside the spec's own names and aliases.

A pattern matches snake case, and any underscore in a spelling may be left out.
"""


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_REGRESSION = _any("reg", r"regr\w*?")
_TREE = _any("trees?", r"arbol\w*?", r"arvore\w*?")
_BAYES = _any(r"naive_bayes\w*?", "nb")

SPELLINGS = {
    "sigmoid": r"sigm|sigmo\w+?|logistic_(?:function|sigmoid)|시그모이드|сигмоида",
    "softmax": r"soft_max|소프트맥스",
    "entropy": r"entrop\w+?|(?:shannon|info|information|empirical)_(?:ent|entropy)|ent|熵|엔트로피|энтропия",
    "gini": r"基尼|지니|джини",
    "information_gain": r"(?:info|inf|information|entropy)_gain|gain|ganho|ganancia|信息增益|정보_?이득",
    "log_loss": _any(
        r"(?:binary_)?cross_entropy|binary_ce|nll",
        r"entropia_cruzada|交叉熵",
        r"logi\w+?_(?:cost|loss)|cust?o_logistic\w|neg\w*?_log_likelihood",
    ),
    "cross_entropy": r"(?:categorical|softmax|multi_class)_cross_entropy|cce",
    "relative_entropy": r"kl_div\w*?|kullback_leibler(?:_div\w*?)?",
    "root_mean_squared_error": r"root_mean_squared?(?:_error|_loss)?|rmse|rms_error|reqm|均方根误差",
    "r2": r"r_2|r_squared?|r_sq|coef\w*?_(?:of_|de_)?determina\w+?|决定系数",
    "min_max_scale": r"min_max(?:_(?:scal|norm)\w*?)?|(?:scal|norm)\w*?_min_max|归一化",
    "k_fold": r"k_folds?(?:_split|_indices)?|cross_validation_split|(?:make|create|get)_folds",
    "split": _any(
        r"(?:train\w*?|treino)_(?:val\w*?_)?(?:and_)?(?:test|val|dev)\w*?(?:_split\w*?)?|test_train_split",
        r"split_(?:train\w*?_\w+?|data\w*?)|data\w*?_split|hold_out|dividir_da\w+?",
    ),
    "mean_squared_error": r"(?:mean_)?squared?_(?:errors?|loss)|l2_loss|sse|rss|eqm|ecm|均方误差",
    "mean_absolute_error": r"mean_abs\w*?_(?:error|loss)",
    "accuracy": r"ac+ura[cz]\w+?|exactitud|准确率|정확도",
    "precision": r"precisao|精确率|정밀도",
    "recall": r"revocacao|sensibilidade?|召回率|재현율",
    "f1": r"f_1|f1_measure|f(?=_beta)",
    "macro_f1": r"macro_(?:avg_)?f_1(?:_score)?|f_1_(?:score_)?macro",
    "confusion_matrix": r"conf\w*?_mat\w*?|matriz_(?:de_)?confus\w+?|混淆矩阵",
    "standardize": _any(
        r"(?:standard|normal)i[sz]\w+?|z_score\w*?|standard_scal\w+?",
        r"padroniz\w+?|estandariz\w+?|标准化|표준화",
    ),
    "least_squares": _any(
        rf"(?:lin|line\w*?)_{_REGRESSION}|{_REGRESSION}_(?:linear|lineal)",
        r"(?:ordinary_)?least_squares?|normal_eq\w*?|linear_model|线性回归|선형_회귀",
    ),
    "ridge": rf"ridge(?:_{_REGRESSION})?|{_REGRESSION}_ridge|岭回归",
    "lasso": rf"lasso(?:_{_REGRESSION})?|l_1_{_REGRESSION}|{_REGRESSION}_lasso",
    "elastic_net": rf"elastic(?:_net)?(?:_{_REGRESSION})?",
    "polynomial_regression": rf"pol[yi]\w*?_{_REGRESSION}|{_REGRESSION}_pol[yi]\w*?",
    "polynomial_features": r"pol[yi]\w*?_(?:features?|basis|matrix)|matriz_polinom\w*?",
    "logistic_regression": _any(
        rf"(?:log|logistic\w?|logit)_{_REGRESSION}|(?:{_REGRESSION}_)?logistica", r"逻辑回归|로지스틱_회귀"
    ),
    "softmax_regression": _any(
        rf"soft_max_(?:{_REGRESSION}|classif\w+?)",
        rf"(?:multi_(?:class|nomial)|one_vs_(?:all|rest)|ov[ar])_(?:logistic|log|logit)(?:_{_REGRESSION})?",
        rf"logistic_{_REGRESSION}_(?:multi_(?:class|nomial)|one_vs_(?:all|rest)|ov[ar])|one_vs_(?:all|rest)",
    ),
    "gaussian_naive_bayes": _any(
        rf"{_BAYES}_gauss\w*?|(?:gauss\w*?_)?{_BAYES}|gauss\w*?_bayes|gnb", r"朴素贝叶斯|나이브_베이즈"
    ),
    "multinomial_naive_bayes": rf"multinomial_{_BAYES}|{_BAYES}_multinomial|mnb",
    "bernoulli_naive_bayes": rf"bernou\w+?_{_BAYES}|{_BAYES}_bernou\w+?|bnb",
    "linear_discriminant": _any(
        r"(?:linear|gaussian|fisher)_discriminant(?:_analysis)?", "linear_bayes|lda|gda|线性判别"
    ),
    "perceptron": r"percept?ron\w?|pla|感知机|퍼셉트론|перцептрон",
    "linear_svm": r"support_vector_(?:machines?|classifier)|svc|支持向量机",
    "knn": r"k_nn|(?:k_)?nearest_neighbou?rs?|k_neighbou?rs?|k_nearest|vizinhos?|vecinos?|近邻|최근접_이웃",
    "knn_regression": rf"(?:k_nn|(?:k_)?nearest_neighbou?rs?|k_neighbou?rs?)_{_REGRESSION}",
    "decision_tree": _any(
        rf"(?:decision|classification|cart|d)_{_TREE}|{_TREE}(?:_de)?(?:_decis\w+?)?",
        r"dt|决策树|결정_트리",
    ),
    "regression_tree": rf"{_REGRESSION}_{_TREE}|(?:decision_)?{_TREE}_{_REGRESSION}|cart_{_REGRESSION}",
    "id3_tree": r"id_3(?:_decision)?(?:_tree)?",
    "random_forest": _any(
        rf"random_forests?(?:_{_REGRESSION})?", rf"rf_(?:{_REGRESSION}|cl\w+?)|tree_ensemble|随机森林"
    ),
    "adaboost": r"ada_boost\w*?|adaptive_boosting|(?:ada|ab)_cl\w+?",
    "gradient_boosting": _any(
        rf"grad\w*?_boost\w*?(?:_decision)?(?:_trees?)?(?:_{_REGRESSION})?|gbrt|gb_(?:{_REGRESSION}|cl\w+?)",
        r"boost\w*?(?:_decision)?_trees?|提升树",
    ),
    "linear_kernel": r"kernel_linear|kernel",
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
    "log_loss": ("cross_entropy", "logistic_loss"),
    "cross_entropy": ("log_loss",),
    "f1": ("macro_f1",),
    "lasso": ("elastic_net",),
    "linear_kernel": ("rbf_kernel", "polynomial_kernel"),
    "knn": ("knn_regression",),
    "knn_regression": ("knn",),
    "logistic_regression": ("softmax_regression",),
    "gaussian_naive_bayes": ("multinomial_naive_bayes", "bernoulli_naive_bayes"),
    "multinomial_naive_bayes": ("bernoulli_naive_bayes",),
    "standardize": ("min_max_scale",),
    "polynomial_regression": ("least_squares",),
    "ridge": ("logistic_regression",),
}

# Spellings that are also everyday words, or that several formulas share.
AMBIGUOUS = _any(
    r"entrop\w+|ent|gini\w*|gain|ganho|ganancia|odds|logi[a-z]+(?<!regression)|auc|roc|rbf|hinge|mse|mae|nll|acc|f1|precision",
    r"recall|\w*cross_?entropy|squared?_?(?:error|loss)|trees?|dt|forest|smo|poisson|majority\w*|most_\w+",
    r"\w*likelihood|linear_?model|sse|rss|lda|gda|pla|nb|r_?2|one_?vs\w+|min_?max|elastic|hold_?out|median",
)
# Spellings that mostly mean something else.
VAGUE = _any(
    r"split\w*|average|vote|stack|forward\w*|backward\w*|back_?prop\w*|mlp|neural_?network|feed_?forward",
    r"cascade|gd|resample|bootstrap|decision_?function|net_?input|select_?model|confusion|sensitivity",
    r"\w*descent|kernel|normali[sz]\w+",
)
# Words that leave the meaning of a name as it is.
FILLER = _any(
    r"\d+|v\d|my|our|own|custom|manual|hand|scratch|from|by|simple|basic|plain|naive|vanilla|stable|safe|fast",
    r"numpy|np|df|vectori[sz]ed|impl\w*|calc\w*|compute|get|find|cal|eval\w*|func\w*|fn|model|clas+i?fi\w+",
    r"classify|algo\w*|method|score|metric|value|index|impurity|loss|cost|activation|binary|fit|train\w*",
    r"learn\w*|build\w*|create|grow|make|the|of|with|using|grad|gradient|[ad]e?scent|gd|sgd|batch|mini",
    r"stoc\w*|closed|form|newton|solver?|ordinary|multiple|estimator|(?:multi|uni)vari\w+",
    r"linear|data|labels?|predict\w*|decision|soft|margin|kernel|normal|equations?|计算|계산",
    r"[a-z]|new|old|final|class|clf|ds|run|do|apply|simples?|gradiente|analytic\w*|analitic\w|de|matrix|loop",
    r"iterative|dual|primal|smo|qp|coordinate|regulari[sz]ed|l2|scal\w+|norm\w*|single|gaussian|node",
)
# Words that say that it is no implementation at all.
NOT_ONE = _any(
    r"dx|der|deriv\w*|prime|diff|inv|inverse|back\w*|update|leaf|abstract|mixin|util\w*|tests?|plot\w*",
    r"print|show|draw|visual\w*|display|demo|main|load|save|store|grab|export|report|cv|tun\w+|search|syntax",
    r"parse|depth|height|size|curve|layer|tf|keras|sklearn|agent|clone|copy|compare|dist\w*|euclid\w*|init\w*",
)
# Words that may change it, so that only right answers show what the code is.
SOMETHING_ELSE = _any(
    r"d|hard|leaky|step|stump|example|root|log|rmse|percentage|weighted|balanced|top|macro|micro|cond\w*",
    r"relative|joint|ratio|partition|split|prun\w+|bayes\w*|local\w*|lasso|elastic|l1|robust|huber|quantile",
    r"softmax|multi(?:class|nomial|label)?|ovr|ovo|categorical|c4|c45|extra|isolation|kd|ball|coefficient|pca",
    r"cluster\w*|imput\w+|squared|regress\w*|count|num|errors?|weights?|torch|time|each|per|penalty|random",
    r"base|beta|adj\w*|stratif\w+|group\w*|repeated|pocket|voted|averaged?|sparse",
)
OTHER_MODELS = _any(
    r"bayesian|k_?means|pca|quadratic_discr|qda|dirichlet|neural|mlp|multi_?layer|dbscan|mixture|c4_?5",
    r"hmm|markov|auto_?enc|\b[cr]nn|lstm|apriori",
)
# The name of a function that fits some model.
TRAINER = _any(
    r"\w*(?:grad\w*?_?[ad]\w*scent|newton|irls|regres)\w*|model|optimi[sz]e|classify\d?",
    r"(?:\w+_)?(?:best_fit|estimate_coef)\w*",
    r"(?:\w+_)?(?:fit|train|trein\w+|entren\w+|gd|sgd)(?:_\w+)?",
)

# What the body of a model shows, in lower case, the most telling first.
MODEL_SIGNS = {
    "adaboost": r"ada_?boost|log\(+ *1[.0]* *- *\w*(?:err|eps)",
    "gradient_boosting": r"(?s)\A(?=.*(?:residual|boost|gradient))(?=.*tree)(?=.*rate)",
    "random_forest": r"(?s)\A(?=.*(?:bootstrap|forest|bagg))(?=.*trees)",
    "decision_tree": r"gini|(?<!cross)(?<!cross_)(?<!cross-)(?<!cross )entrop|best_?split|熵|엔트로피",
    "gaussian_naive_bayes": r"(?s)\A(?=.*(?:prior|posterior|bayes))(?=.*(?:std|var))(?=.*pi\b)",
    "linear_discriminant": r"(?s)\A(?=.*(?:prior|discrimin))(?=.*(?:cov|sigma))(?=.*(?:inv|solve))",
    "multinomial_naive_bayes": r"(?s)\A(?=.*(?:prior|bayes))(?=.*(?:laplace|smooth|alpha))",
    "knn": r"neighbo|nearest|argsort|sort.*dist|dist.*sort|近邻|이웃",
    "linear_svm": r"hinge|svm|support.?vector|支持向量|\by\w*(?:\[\w+\])? *\*.*(?:>=|<) *1\b",
    "perceptron": r"perceptron|heaviside|unit_?step|step_?func|\by\w*(?:\[\w+\])? *\*.*<=? *0\b",
    "softmax_regression": r"softmax",
    "logistic_regression": r"sigmo|expit|logistic|exp\(|\be *\*\*|pow\w*\([\w.]*e,|逻辑|로지스틱",
    "elastic_net": r"elastic|l1_ratio",
    "lasso": r"lasso|soft_?thresh",
    "least_squares": r"inv\(|lstsq|solve\(|\.i\b|dot\(|matmul| @ |slope|mean\(|线性回归|선형",
    "polynomial_regression": r"degree|\b(x\w*) *\* *\1\b|\bx\w* *\*\* *[23]",
}
# What the body of a function shows if it trains a model: a loop with an update, or a linear solve.
TRAINING_SIGNS = (
    r"(?s)\b(?:for|while)\b.*?(?:\b(\w+) *= *\1 *[-+]|[\w\]] *[-+]=) *\(*[\w.]+(?: */ *\w+\)?)? *\*",
    r"minimize\(|fmin\w*\(",
    r"(?:inv|lstsq|solve)\(.*(?:\.T\b|transpose)|\.T\b.*\.I\b",
)
# These show it even if no parameter is named like the data: a step, normal equations, and a line's intercept.
CLEAR_TRAINING_SIGNS = (
    r"(?i)(?:-=|\+=|= *\w+ *[-+]) *\(*(?:lr|alpha|eta|l\w*rate|step\w*) *[*/]",
    r"\.I\b|\bp?inv\(.*\.T\b",
    r"(?i)\b(?:b_?0|beta_?0|theta_?0|w_?0|intercept|[abc]) *= *\S*(?:mean|bar|avg)\S* *- *\(?\w+ *\*",
)
# What shows that a logistic regression is meant for more than two classes.
SEVERAL_CLASSES = r"softmax|argmax|one_?hot|n(?:um)?_classes|classes_|one_?vs"
# Scaled inside, the data gives weights that mean nothing without the scales.
RESCALES = r"std\(|normali[sz]|standardi[sz]|scaler"
# What the body of a short function shows: how many parameters it has, and patterns that all occur.
_SQUARE, _MEAN = (
    r"\*\* *2|square\(|pow\w*\(.*, *2\)",
    r"mean\(|average\(|/ *\(?(?:2 *\* *)?(?:len\(|[mnN]\b|float)",
)
FORMULA_SIGNS = {
    "sigmoid": ((1,), [r"exp\(|\be *\*\*|pow\w*\([\w.]*e,", r"/ *\( *\(?1\.?0?\)? *\+|\+ *1\.?0? *\)"]),
    "softmax": ((1,), [r"exp\(", r"sum", r"/"]),
    "log_loss": ((2,), [r"log\( *\(?1\.?0? *- *\w+"]),
    "entropy": ((1, 2), [r"log2\(|log\(.*, *2\)|\b(\w+) *\* *[\w.]*log\(\1\b", r"-"]),
    "gini": ((1,), [_SQUARE + r"|\b(\w+) *\* *\1\b", r"\b1\.?0? *-|-=", r"count|Count|unique"]),
    "standardize": ((1, 2), [r"mean", r"std|var\(", r"\) */|/="]),
    "min_max_scale": ((1, 2), [r"min\(", r"max\(|ptp\(", r"(?s)- *[\w.(]*min.*/"]),
    "r2": ((2,), [_SQUARE, r"\b1\.?0? *- *\(*[\w.]+.*/", r"mean"]),
    "root_mean_squared_error": ((2,), [_SQUARE, _MEAN, r"sqrt\(|\*\* *\(?(?:0?\.5|1 */ *2)"]),
    "mean_squared_error": ((2,), [_SQUARE, _MEAN, r"[\w\])] *- *\w"]),
    "mean_absolute_error": ((2,), [r"abs\w*\([^)]*-", _MEAN]),
    "accuracy": ((2,), [r"[\w\])] *== *[a-zA-Z_]", _MEAN + r"|/ *\w+\.s"]),
    "cross_entropy": ((2,), [r"-.*\w *\* *[\w.]*log\(|-[\w.]*log\(\w+\[", r"sum|mean"]),
    "confusion_matrix": ((2, 3), [r"\[\w.*(?:, *|\]\[)\w.*\] *\+= *1\b", r"pred"]),
    "rbf_kernel": ((2, 3), [r"exp\( *\(?-", r"sigma|gamma", r"norm\(|sum|dot"]),
    "majority_vote": (
        (1,),
        [r"most_common\(|bincount\(.*argmax|argmax\(.*(?:bincount|c\w*nt)|key *= *\w+\.count"],
    ),
    "split": (
        (1, 2, 3),
        [r"permutation\(|shuffle\(|choice\(", r"int\(|round\(", r"return .*(?:train|trein).*,"],
    ),
}
