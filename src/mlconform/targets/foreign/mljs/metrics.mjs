const labels = {
  needs: ["ml-confusion-matrix"],
  operations({ ConfusionMatrix }) {
    const table = ({ y_true, y_pred }, options) => ConfusionMatrix.fromLabels(y_true, y_pred, options);
    const binary = (inputs) => table(inputs, { labels: [0, 1] });
    return {
      confusion_matrix: (inputs) => table(inputs, { sort: (a, b) => a - b }).getMatrix(),
      accuracy: (inputs) => table(inputs).getAccuracy(),
      precision: (inputs) => binary(inputs).getPositivePredictiveValue(1),
      recall: (inputs) => binary(inputs).getTruePositiveRate(1),
      f1: (inputs) => binary(inputs).getF1Score(1),
    };
  },
};

const curves = {
  needs: ["ml-performance"],
  operations(Performance) {
    // By default it expects a square matrix of distances.
    const ranking = ({ y_true, scores }) => new Performance([scores], [y_true], { all: true, max: true });
    const curve = (measures) => (inputs) => {
      const performance = ranking(inputs);
      return Object.fromEntries(Object.entries(measures).map(([field, name]) => [field, performance.getMeasure(name)]));
    };
    return {
      roc_curve: curve({ fpr: "fpr", tpr: "tpr", thresholds: "threshold" }),
      pr_curve: curve({ precision: "ppv", recall: "tpr", thresholds: "threshold" }),
      roc_auc: (inputs) => ranking(inputs).getAURC(),
    };
  },
};

const errors = {
  needs: ["ml-spectra-processing"],
  operations: ({ xMeanAbsoluteError, xMeanSquaredError }) => ({
    mean_absolute_error: ({ y_true, y_pred }) => xMeanAbsoluteError(y_true, y_pred),
    mean_squared_error: ({ y_true, y_pred }) => xMeanSquaredError(y_true, y_pred),
  }),
};

const divergences = {
  needs: ["ml-distance"],
  operations: ({ distance }) => ({ relative_entropy: ({ p, q }) => distance.kullbackLeibler(p, q) }),
  declarations: { "relative_entropy.log_base": "e" },
};

export const metricParts = [labels, curves, errors, divergences];
