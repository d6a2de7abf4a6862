from sklearn.linear_model import Ridge

try:
    print(Ridge(solver="sag").fit([[2], [2]], [1, 3]).predict([[2]]))
except ZeroDivisionError as error:
    print("ZeroDivisionError:", error)
print("right: [2.], the mean of y")
