import mlpack
import numpy as np

first, second = [0, 0, 0, 0, 1, 0, 1, 1, 1, 1], [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]
X, y = np.column_stack([first, second]) * 1.0, [0] * 5 + [1] * 5
options = {"minimum_leaf_size": 1, "maximum_depth": 2, "minimum_gain_split": 0.17}
tree = mlpack.decision_tree_train(training=X.copy(), labels=y, **options)["output_model"]
print("mlpack:", mlpack.decision_tree_classify(input_model=tree, test=X)["predictions"])
print("right: ", np.array(second))
