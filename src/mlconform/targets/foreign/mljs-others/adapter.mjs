// The ml.js packages for operations that the mljs adapter takes from another package, and the out-of-bag votes.
import { KERNEL_SETTINGS } from "../mljs/classifiers.mjs";
import { onlyColumn } from "../mljs/data.mjs";
import { serveInstalled } from "../mljs/packages.mjs";
import { forestsTaking } from "../mljs/trees.mjs";

const line = {
  needs: ["ml-regression-simple-linear"],
  operations: ({ SimpleLinearRegression }) => ({
    least_squares({ X, y, queries = X }) {
      const model = new SimpleLinearRegression(onlyColumn(X), y);
      const [fitted, predictions] = [X, queries].map((rows) => model.predict(onlyColumn(rows)));
      return { weights: [model.slope], intercept: model.intercept, fitted, predictions };
    },
  }),
  takes: { least_squares: ["queries"] },
};

// It shows no scores, and its serialised model is rounded, so only its predictions are judged.
const machines = {
  needs: ["libsvm-js/asm"],
  operations(SVM) {
    const { LINEAR, POLYNOMIAL, RBF } = SVM.KERNEL_TYPES;
    const kernels = { linear: LINEAR, poly: POLYNOMIAL, rbf: RBF };
    function predict({ X, y, C, kernel = "linear", queries = X, class_count, ...settings }) {
      const model = new SVM({ cost: C, kernel: kernels[kernel], ...settings, quiet: true });
      try {
        model.train(X, y);
        return model.predict(queries);
      } finally {
        model.free();
      }
    }
    const classify = (inputs) => ({ labels: predict(inputs) });
    const regress = (inputs) => ({ predictions: predict({ ...inputs, type: SVM.SVM_TYPES.EPSILON_SVR }) });
    return { linear_svm: classify, kernel_svm: classify, svr: regress };
  },
  takes: {
    linear_svm: ["class_count", "queries", "tolerance"],
    kernel_svm: [...KERNEL_SETTINGS, "class_count", "queries", "tolerance"],
    svr: [...KERNEL_SETTINGS, "queries", "tolerance"],
  },
};

await serveInstalled("ml.js", [line, machines, forestsTaking("oob")]);
