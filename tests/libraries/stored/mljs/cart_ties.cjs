const { DecisionTreeClassifier } = require("ml-cart");

const tree = new DecisionTreeClassifier();
tree.train([[0], [0], [0], [1], [1]], [0, 0, 1, 1, 1]);
console.log("got   class", tree.predict([[0]])[0], "at x = 0");
console.log("right class 0, which two of the three rows there have");
