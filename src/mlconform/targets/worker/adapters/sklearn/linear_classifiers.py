from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Perceptron

linear_score = LogisticRegression
linear_predict = LogisticRegression
perceptron = Perceptron


def sentiment_score(words: Any, w: Any) -> Any:
    vectorizer = CountVectorizer(analyzer=list, vocabulary=range(len(w)))
    model = LogisticRegression()
    model.coef_, model.intercept_ = w[None, :], np.zeros(1)
    return model.decision_function(vectorizer.transform([words.tolist()]))
