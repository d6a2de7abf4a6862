const { rSquared } = require("simple-statistics");

for (const target of [0.5, 0.1]) console.log("targets of", target, rSquared([1, 2, 3].map((x) => [x, target]), () => 0));
