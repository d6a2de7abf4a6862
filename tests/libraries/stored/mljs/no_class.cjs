const { GaussianNB } = require("ml-naivebayes");

const model = new GaussianNB();
model.train([[0, 0], [1, 1], [5, 5], [6, 6]], [0, 0, 1, 1]);
console.log("got   class", model.predict([[40, 40]])[0]);
console.log("right class 1, which is the nearer");
