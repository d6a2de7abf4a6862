const { distance } = require("ml-distance");

console.log("got  ", distance.kullbackLeibler([0, 1], [0.5, 0.5]));
console.log("right", Math.log(2));
