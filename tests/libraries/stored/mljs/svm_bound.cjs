const SVM = require("ml-svm");

let state = 1;
const random = () => (state = (state * 16807) % 2147483647) / 2147483647;
const model = new SVM({ random });
model.train([[1], [1], [1], [1], [0], [0]], [1, -1, -1, -1, 1, 1]);
console.log("got   a largest dual of", Math.max(...model.alphas));
console.log("right at most C = 1");
