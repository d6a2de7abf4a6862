from statsmodels.tools.transform_model import StandardizeTransform

for X in ([[1.0, 2.0], [1.0, 2.0]], [[98.6], [98.6], [98.6]]):
    try:
        got = StandardizeTransform(X)(X).round(3).tolist()
    except TypeError as error:
        got = type(error).__name__
    print("standardised:", got, "right:", X)
