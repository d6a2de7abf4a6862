import { columnsOf, seededRandom, times } from "./data.mjs";

const matrices = {
  needs: ["ml-matrix"],
  operations: ({ Matrix }) => ({
    average_predictions: ({ predictions }) => new Matrix(predictions).mean("column"),
    standardize({ X, queries = X }) {
      const rows = new Matrix(X);
      const [mean, scale] = [rows.mean("column"), rows.standardDeviation("column")];
      const standardized = rows.center("column").scale("column");
      const transformed = new Matrix(queries).center("column", { center: mean }).scale("column", { scale });
      return { standardized, transformed, mean, scale };
    },
  }),
  takes: { standardize: ["queries"] },
  declarations: { "standardize.ddof": "1" },
};

const votes = {
  needs: ["ml-array-mode"],
  operations: (mode) => ({ majority_vote: ({ votes }) => columnsOf(votes).map((column) => mode(column)) }),
};

const samples = {
  needs: ["ml-random"],
  operations: ({ Random }) => ({
    bootstrap({ values, n_samples, seed = 0 }) {
      const random = new Random(seed);
      return times(n_samples, () => random.choice(values, { size: values.length, replace: true }));
    },
  }),
  takes: { bootstrap: ["seed"] },
};

const ranges = {
  needs: ["ml-array-rescale"],
  operations: (rescale) => ({
    min_max_scale: ({ X, ends: [min, max] = [0, 1] }) => ({
      scaled: columnsOf(columnsOf(X).map((column) => rescale(column, { min, max }))),
    }),
  }),
  takes: { min_max_scale: ["ends"] },
};

const folds = {
  needs: ["ml-cross-validation"],
  operations: ({ getFolds }) => ({
    k_fold({ rows, n_folds }) {
      // It always shuffles, and has no seed.
      Math.random = seededRandom();
      const found = getFolds(rows, n_folds);
      const part = (name) => found.map((fold) => fold[name].map((index) => rows[index]));
      return { validation: part("testIndex"), train: part("trainIndex") };
    },
  }),
  declarations: { "k_fold.remainder": "one_fold" },
};

export const arrayParts = [matrices, votes, samples, ranges, folds];
