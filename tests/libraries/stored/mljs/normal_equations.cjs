const Regression = require("ml-regression-multivariate-linear");

const X = [[10000], [10002]];
const model = new Regression(X, [[2], [-2]]);
console.log("got  ", model.predict(X).join(" "));
console.log("right 2 -2, as a line passes through any two points");
