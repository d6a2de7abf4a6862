const LIBSVM = require("libsvm-js/asm");

// By symmetry, the boundary lies between the middle rows.
const rows = [[10000], [10001], [10002], [10003]];
const machine = new LIBSVM({ kernel: LIBSVM.KERNEL_TYPES.LINEAR, quiet: true });
machine.train(rows, [1, 1, 0, 0]);
console.log("got the classes", machine.predict(rows).join(" "), "right 1 1 0 0");
