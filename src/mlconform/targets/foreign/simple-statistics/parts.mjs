import { columnsOf, onlyColumn, seededRandom, times } from "../mljs/data.mjs";

/** The operations that ml.js lacks. */
export const ownParts = [
  {
    needs: ["simple-statistics"],
    operations: (statistics) => ({
      logit: ({ p }) => p.map((value) => statistics.logit(value)),
      sigmoid: ({ z }) => z.map((value) => statistics.cumulativeStdLogisticProbability(value)),
      linear_predict({ X, w, b }) {
        const model = Object.assign(new statistics.PerceptronModel(), { weights: w, bias: b });
        return X.map((row) => model.predict(row));
      },
      // It learns from one row at a time, and leaves the passes to its caller.
      perceptron({ X, y, queries = X, max_iterations = 1000 }) {
        const model = new statistics.PerceptronModel();
        const isWrong = (row, index) => model.predict(row) !== y[index];
        for (let pass = 0; pass < max_iterations && X.some(isWrong); pass++) {
          X.forEach((row, index) => model.train(row, y[index]));
        }
        return { weights: model.weights, intercept: model.bias, labels: queries.map((row) => model.predict(row)) };
      },
      weighted_median: ({ values, weights }) => statistics.weightedQuantile(values, weights, 0.5),
      r2: ({ y_true, y_pred }) => statistics.rSquared(columnsOf([y_pred, y_true]), (prediction) => prediction),
      root_mean_squared_error: ({ y_true, y_pred }) =>
        statistics.rootMeanSquare(y_true.map((target, row) => target - y_pred[row])),
    }),
    takes: { perceptron: ["queries", "max_iterations"] },
  },
];

/** The operations that ml.js offers too. */
export const sharedParts = [
  {
    needs: ["simple-statistics"],
    operations: (statistics) => ({
      least_squares({ X, y, sample_weight, queries = X }) {
        const points = columnsOf([onlyColumn(X), y]);
        const line = sample_weight
          ? statistics.weightedLinearRegression(points, sample_weight)
          : statistics.linearRegression(points);
        const predict = (rows) => onlyColumn(rows).map(statistics.linearRegressionLine(line));
        return { weights: [line.m], intercept: line.b, fitted: predict(X), predictions: predict(queries) };
      },
      standardize({ X, queries = X }) {
        const mean = columnsOf(X).map((column) => statistics.mean(column));
        const scale = columnsOf(X).map((column) => statistics.standardDeviation(column));
        const scores = (row) => row.map((value, column) => statistics.zScore(value, mean[column], scale[column]));
        return { standardized: X.map(scores), transformed: queries.map(scores), mean, scale };
      },
      bootstrap({ values, n_samples, seed }) {
        const random = seededRandom(seed);
        return times(n_samples, () => statistics.sampleWithReplacement(values, values.length, random));
      },
      majority_vote: ({ votes }) => columnsOf(votes).map((column) => statistics.mode(column)),
      average_predictions: ({ predictions, weights }) =>
        columnsOf(predictions).map((column) =>
          weights ? statistics.weightedMean(column, weights) : statistics.mean(column),
        ),
    }),
    takes: {
      least_squares: ["sample_weight", "queries"],
      standardize: ["queries"],
      bootstrap: ["seed"],
      average_predictions: ["weights"],
    },
  },
];
