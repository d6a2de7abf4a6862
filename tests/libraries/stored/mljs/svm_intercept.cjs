const SVM = require("ml-svm");

// With equal rows w = 0, and the loss 2 max(0, 1 - b) + max(0, 1 + b) is least at b = 1.
const model = new SVM({ C: 1, whitening: false });
model.train([[1], [1], [1]], [1, -1, 1]);
console.log("got   b =", model.b, "and the class", model.predict([1]));
console.log("right b = 1 and the class 1");
