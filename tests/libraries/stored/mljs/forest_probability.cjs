const { RandomForestClassifier } = require("ml-random-forest");

const forest = new RandomForestClassifier({ nEstimators: 4, useSampleBagging: false });
forest.train([[0], [1], [2], [3], [4], [5]], [0, 0, 0, 1, 1, 1]);
console.log("votes", forest.predictionValues([[5]]).getRow(0).join(" "));
console.log("got  ", forest.predictProbability([[5]], 1)[0]);
console.log("right", 1);
