from sklearn.svm import SVC, LinearSVC

for model in (SVC(kernel="linear", C=100), LinearSVC(C=100)):
    model.fit([[-2], [0], [2], [4]], [0, 1, 2, 3], sample_weight=[1, 0, 1, 1])
    print(f"{type(model).__name__}:", model.predict([[-2], [2], [4]]))
print("right: [0 2 3]")
