const { GaussianNB } = require("ml-naivebayes");

const model = new GaussianNB();
model.train([[0, 0, 0], [1, 1, 1], [0, 0, 10], [1, 1, 11]], [0, 0, 1, 1]);
console.log("got   class", model.predict([[0, 0, 10]])[0]);
console.log("right class 1, since only the third column tells the classes apart");
