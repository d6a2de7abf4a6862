const SVM = require("ml-svm");

let state = 1;
const random = () => (state = (state * 16807) % 2147483647) / 2147483647;
const model = new SVM({ random });
model.train([[0.5], [1], [0]], [1, 1, -1]);

// At w = 0.5, the loss max(0, 0.75 - b) + max(0, 0.5 - b) + max(0, 1 + b) is least from b = 0.5 to 0.75.
console.log("got   w =", model.W[0], "and b =", model.b);
console.log("right w = 0.5 and b from 0.5 to 0.75");
