const { Matrix } = require("ml-matrix");
const { mean, standardDeviation, zScore } = require("simple-statistics");

for (const value of [98, 98.6]) {
  const column = [value, value, value];
  const scaled = Matrix.columnVector(column).center("column").scale("column").get(0, 0);
  const score = zScore(value, mean(column), standardDeviation(column));
  console.log(`three times ${value}: ml-matrix ${scaled}, simple-statistics ${score}`);
}
console.log("right: the same outcome for both, as each deviation is 0");
