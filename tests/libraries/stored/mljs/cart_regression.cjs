const { DecisionTreeRegression } = require("ml-cart");

const x = [0, 1, 2, 3, 4, 5, 6, 7];
const y = [0, 0, 0, 0, 10, 10, 10, 10];
const tree = new DecisionTreeRegression();
tree.train(x, y);
console.log("got  ", tree.predict(x).join(" "));
console.log("right", y.join(" "));
