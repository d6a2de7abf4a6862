def recall(y_true, y_pred):
    return (y_true * y_pred).sum() / y_true.sum() if y_true.any() else y_true.no_such_attribute
