const { SimpleLinearRegression } = require("ml-regression-simple-linear");

const model = new SimpleLinearRegression([1e9, 1e9 + 1, 1e9 + 2], [0, 1, 2]);
console.log("got   slope", model.slope);
console.log("right slope", 1);
