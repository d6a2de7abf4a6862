const { RandomForestClassifier } = require("ml-random-forest");

const X = [[0], [1], [2], [3], [4], [5], [6], [7]];
try {
  new RandomForestClassifier({ nEstimators: 3 }).train(X, [0, 0, 0, 0, 1, 1, 1, 1]);
  console.log("got   a forest");
} catch (error) {
  console.log("got  ", String(error));
}
console.log("right a forest, with no out-of-bag vote for a row that every tree drew");
