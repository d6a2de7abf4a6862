import mlpack
import numpy as np

X = np.array([[0.0], [1], [2], [3]])
for y in ([0, 0, 0, 1], [1, 0, 0, 0]):
    tree = mlpack.decision_tree_train(training=X.copy(), labels=y, minimum_leaf_size=1)["output_model"]
    print("mlpack:", mlpack.decision_tree_classify(input_model=tree, test=X)["predictions"], "right:", y)
