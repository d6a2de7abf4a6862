const SVM = require("ml-svm");

// Both rows are inside the margin, so both duals are C, and w = C (20 + 30).
const model = new SVM({ C: 0.0001, tol: 1e-12, whitening: false });
model.train([[20], [-30]], [1, -1]);
console.log("got   w =", model.W[0]);
console.log("right w =", 0.005);
