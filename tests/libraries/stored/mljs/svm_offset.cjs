const SVM = require("ml-svm");
const LIBSVM = require("libsvm-js/asm");

// Two rows, one apart: both duals are C = 1, so w = -1 at any offset.
const model = new SVM({ C: 1, whitening: false });
model.train([[1e8], [1e8 + 1]], [1, -1]);
console.log("ml-svm: got w =", model.W[0], "right w = -1");

// By symmetry, the boundary lies between the middle rows.
const rows = [[10000], [10001], [10002], [10003]];
const machine = new LIBSVM({ kernel: LIBSVM.KERNEL_TYPES.LINEAR, quiet: true });
machine.train(rows, [1, 1, 0, 0]);
console.log("libsvm-js: got the classes", machine.predict(rows).join(" "), "right 1 1 0 0");
