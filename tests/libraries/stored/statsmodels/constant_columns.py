from statsmodels.tools.transform_model import StandardizeTransform

X = [[1.0, 2.0], [1.0, 2.0]]
try:
    got = StandardizeTransform(X)(X).tolist()
except TypeError as error:
    got = type(error).__name__
print("standardised:", got, "right:", X)
