const { GaussianNB } = require("ml-naivebayes");

const rows = [[0, 0], [1, 1], [5, 5], [6, 6]];
const model = new GaussianNB();
model.train(rows, [0, 0, 1, 1]);
console.log("four rows: ", model.predict(rows));
try {
  model.predict(rows.slice(1));
} catch (error) {
  console.log("three rows:", error.message);
}
