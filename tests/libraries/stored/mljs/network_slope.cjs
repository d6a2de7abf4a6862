const Network = require("ml-fnn");

console.log("asked for relu, and got", new Network({ activation: "relu" }).activation);

// The hidden input is -1, so the rectifier is off and its intercept has the gradient 0.
const layer = (W, b) => ({ model: "Layer", W, b, activation: "relu", regularization: 0, epsilon: 1 });
const layers = [layer([[0]], [[-1]]), layer([[0, 1]], [[0, 0]])];
const network = Network.load({ model: "FNN", iterations: 1, layers });
network.train([[0]], [0]);
console.log("got   the intercept", network.toJSON().layers[0].b.get(0, 0), "after one step");
console.log("right the intercept -1");
