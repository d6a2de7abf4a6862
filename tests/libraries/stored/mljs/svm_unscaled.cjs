const SVM = require("ml-svm");

// Two rows, one apart: both duals are C = 1, so w = -1 at any offset.
for (const options of [{}, { whitening: false }]) {
  const model = new SVM(options);
  model.train([[1e8], [1e8 + 1]], [1, -1]);
  console.log(options, "gives w =", model.W[0], "and the right one is -1");
}
