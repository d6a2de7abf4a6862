from sklearn.svm import SVC

model = SVC(kernel="linear").fit([[9], [-1], [1]], [0, 0, 1], sample_weight=[0, 1, 1])
print("support_:", model.support_, "with support_vectors_", model.support_vectors_.ravel())
print("right:    [1 2]")
