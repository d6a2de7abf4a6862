import { linearModel, seededRandom, withOnes } from "./data.mjs";

const KERNEL_OPTIONS = {
  linear: () => ({}),
  poly: ({ degree, gamma, coef0 }) => ({ degree, scale: gamma, constant: coef0 }),
  rbf: ({ gamma }) => ({ sigma: Math.sqrt(1 / (2 * gamma)) }),
  sigmoid: ({ gamma, coef0 }) => ({ alpha: gamma, constant: coef0 }),
};

const kernels = {
  needs: ["ml-kernel"],
  operations({ Kernel }) {
    const gram = (name) => (inputs) => new Kernel(name, KERNEL_OPTIONS[name](inputs)).compute(inputs.X, inputs.Z);
    return {
      linear_kernel: gram("linear"),
      polynomial_kernel: gram("poly"),
      rbf_kernel: gram("rbf"),
      sigmoid_kernel: gram("sigmoid"),
    };
  },
};

export const KERNEL_SETTINGS = ["kernel", "gamma", "degree", "coef0"];
const SVM_HINTS = ["queries", "tolerance"];

// It pairs rows at random, and stops after 10 passes that find no useful pair. With few rows that is often luck.
const quietPasses = (rows) => Math.max(10, Math.ceil(2000 / rows));

const machines = {
  needs: ["ml-svm"],
  operations(SVM) {
    function fit({ X, y, C, kernel = "linear", queries = X, tolerance, ...settings }) {
      const solver = { tol: tolerance, maxPasses: quietPasses(y.length), whitening: false, random: seededRandom() };
      const model = new SVM({ C, kernel, kernelOptions: KERNEL_OPTIONS[kernel](settings), ...solver });
      model.train(X, y);
      const duals = y.map(() => 0);
      model.supportVectors().forEach((row, index) => (duals[row] = model.alphas[index]));
      const scores = queries.map((row) => model.marginOne(row));
      return { weights: model.W, intercept: model.b, duals, scores, labels: model.predict(queries) };
    }
    return { linear_svm: fit, kernel_svm: (inputs) => ({ ...fit(inputs), weights: undefined }) };
  },
  takes: { linear_svm: SVM_HINTS, kernel_svm: [...KERNEL_SETTINGS, ...SVM_HINTS] },
  declarations: { "linear_svm.label_coding": "signs", "kernel_svm.label_coding": "signs" },
};

const DESCENT_STEPS = 2000;

const logistic = {
  needs: ["ml-logistic-regression", "ml-matrix"],
  operations(LogisticRegression, { Matrix }) {
    // Each class has a classifier for the chance of not being in it.
    function descend({ X, y, fit_intercept, queries = X }) {
      const [design, rows] = [X, queries].map((values) => new Matrix(withOnes(values, fit_intercept)));
      // The caller must choose the step. The curvature is at most a quarter of the sum of squares, so this one descends.
      const model = new LogisticRegression({ learningRate: 4 / design.norm() ** 2, numSteps: DESCENT_STEPS });
      model.train(design, Matrix.columnVector(y));
      return { classifiers: model.classifiers, rows, labels: model.predict(rows) };
    }
    return {
      logistic_regression(inputs) {
        const { classifiers, rows, labels } = descend(inputs);
        const fit = linearModel(classifiers[0].weights.to1DArray(), inputs.fit_intercept);
        return { ...fit, probabilities: classifiers[0].testScores(rows), labels };
      },
      softmax_regression(inputs) {
        const { classifiers, labels } = descend(inputs);
        const fits = classifiers.map(({ weights }) => linearModel(weights.neg().to1DArray(), inputs.fit_intercept));
        return { weights: fits.map((fit) => fit.weights), intercept: fits.map((fit) => fit.intercept ?? 0), labels };
      },
    };
  },
  takes: { logistic_regression: ["fit_intercept", "queries"], softmax_regression: ["fit_intercept", "queries"] },
  declarations: { "softmax_regression.multiclass": "one_against_rest" },
};

const bayes = {
  needs: ["ml-naivebayes"],
  operations({ GaussianNB, MultinomialNB }) {
    function fit(model, { X, y, queries = X }) {
      model.train(X, y);
      return { labels: model.predict(queries), means: model.means, log_rates: model.conditionalProbability };
    }
    return {
      gaussian_naive_bayes: (inputs) => fit(new GaussianNB(), inputs),
      multinomial_naive_bayes: (inputs) => fit(new MultinomialNB(), inputs),
    };
  },
  takes: { gaussian_naive_bayes: ["queries"], multinomial_naive_bayes: ["queries"] },
  declarations: { "gaussian_naive_bayes.ddof": "1" },
};

const neighbours = {
  needs: ["ml-knn"],
  operations: (KNN) => ({ knn: ({ X, y, k, queries }) => ({ predictions: new KNN(X, y, { k }).predict(queries) }) }),
};

const networks = {
  needs: ["ml-fnn", "ml-matrix"],
  operations(Network, { Matrix }) {
    // The output is a softmax, which is the sigmoid once class 0 has the score 0.
    function load({ X, W, b, v, c, activation }) {
      const name = activation === "sigmoid" ? "logistic" : activation;
      const layer = (W, b) => ({ model: "Layer", W, b: [b], activation: name, regularization: 0, epsilon: 1 / X.length });
      const layers = [layer(W, b), layer(v.map((weight) => [0, weight]), [0, c])];
      return Network.load({ model: "FNN", layers, dicts: { inputs: { 0: 0, 1: 1 } } });
    }
    return {
      mlp_forward: (inputs) => load(inputs).propagate(new Matrix(inputs.X)).getColumn(1),
      mlp_gradient(inputs) {
        const [network, rows] = [load(inputs), new Matrix(inputs.X)];
        network.backpropagation(rows, inputs.y, network.propagate(rows));
        // Each layer keeps the step that it took, which at this rate is minus the gradient of the mean loss.
        const [W, b, v, c] = network.model.flatMap((layer) => [layer.dW.neg(), layer.db.neg()]);
        return { W, b: b.getRow(0), v: v.getColumn(1), c: c.get(0, 1) };
      },
    };
  },
  takes: { mlp_forward: ["activation"], mlp_gradient: ["activation"] },
};

export const classifierParts = [kernels, machines, logistic, bayes, neighbours, networks];
