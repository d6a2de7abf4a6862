from __future__ import annotations

from typing import Any

from sklearn.dummy import DummyRegressor
from sklearn.model_selection import GridSearchCV, KFold, train_test_split
from sklearn.preprocessing import MinMaxScaler, StandardScaler

standardize = StandardScaler
min_max_scale = MinMaxScaler


def split(rows: Any, validation_share: float, test_share: float, seed: int) -> Any:
    rest, test = train_test_split(rows, test_size=test_share, random_state=seed)
    share = validation_share / (1 - test_share)
    # The same seed again would tie the second shuffle to the first.
    return (*train_test_split(rest, test_size=share, random_state=seed + 1), test)


def k_fold(rows: Any, n_folds: int, shuffle: bool = False, seed: int | None = None) -> Any:
    return KFold(n_folds, shuffle=shuffle, random_state=seed).split(rows)


def select_hyperparameter(validation_errors: Any) -> Any:
    """Search over models that each carry one of the errors, and score minus that."""
    search = GridSearchCV(
        DummyRegressor(strategy="constant"),
        {"constant": list(validation_errors)},
        scoring=lambda model, X, y: -model.constant,
        cv=[([0], [1])],
        refit=False,
    )
    return search.fit([[0], [0]], [0, 0]).best_index_
