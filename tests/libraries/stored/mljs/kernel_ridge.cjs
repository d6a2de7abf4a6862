const { KernelRidgeRegression } = require("ml-regression");

// With one column, w = sum(x y) / (sum(x x) + lambda).
const model = new KernelRidgeRegression([[1e7], [2e7]], [[-7], [-5]], { kernelType: "linear", lambda: 0.1 });
console.log("got  ", model.predict([[1e7]])[0][0]);
console.log("right", (1e7 * -17e7) / (5e14 + 0.1));
