const { getFolds } = require("ml-cross-validation");

const folds = getFolds(Array(59).fill(0), 10);
console.log("got  ", folds.flatMap((fold) => fold.testIndex).length, "rows in the ten folds");
console.log("right 59");
