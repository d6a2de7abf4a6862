const { DecisionTreeClassifier } = require("ml-cart");

// The best split of the root gains 1/8, and so does the best split of each half.
const X = [[0], [1], [2], [3], [4], [5], [6], [7]];
const y = [0, 1, 0, 0, 1, 1, 0, 1];
const tree = new DecisionTreeClassifier();
tree.train(X, y);
console.log("got  ", tree.predict(X).join(" "));
console.log("right", y.join(" "));
