const SVM = require("ml-svm");

// Both rows are inside the margin, so both duals are C, and w = C.
const model = new SVM({ C: 0.0005 });
model.train([[1], [0]], [1, -1]);
console.log("got   w =", model.W[0]);
console.log("right w =", 0.0005);
