const Network = require("ml-fnn");
const { Matrix } = require("ml-matrix");

const layer = (W, b) => ({ model: "Layer", W, b, activation: "tanh" });
const network = Network.load({ model: "FNN", layers: [layer([[0]], [[0]]), layer([[0, 0]], [[0, 800]])] });
console.log("got  ", network.propagate(new Matrix([[0]])).getRow(0).join(" "));
console.log("right 0 1, the softmax of the scores 0 and 800");
