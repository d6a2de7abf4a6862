from sklearn import ensemble

from ...loading import Either

adaboost = ensemble.AdaBoostClassifier
gradient_boosting = Either(
    "loss", {"squared": ensemble.GradientBoostingRegressor, "logistic": ensemble.GradientBoostingClassifier}
)
newton_boosting = Either(
    "loss",
    {"squared": ensemble.HistGradientBoostingRegressor, "logistic": ensemble.HistGradientBoostingClassifier},
)
