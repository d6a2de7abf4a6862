KERNELS <- c(rbf = "radial", poly = "polynomial", linear = "linear")

# The column "a/b" is positive for class a. The classes come in the order in which they first occur.
pair_scores <- function(predicted) {
  scores <- attr(predicted, "decision.values")
  pairs <- sapply(strsplit(colnames(scores), "/"), as.integer)
  turned <- sweep(scores, 2, sign(pairs[2, ] - pairs[1, ]), "*")
  turned[, order(apply(pairs, 2, min), apply(pairs, 2, max)), drop = FALSE]
}

# libsvm's scores are positive for the class of the first training row.
machine <- function(X, y, C, queries, ...) {
  model <- e1071::svm(X, factor(y), cost = C, scale = FALSE, fitted = FALSE, ...)
  predicted <- predict(model, queries, decision.values = TRUE)
  if (model$nclasses > 2) return(list(labels = I(labels_of(predicted)), machine_scores = pair_scores(predicted)))
  side <- if (model$levels[model$labels[1]] == "1") 1 else -1
  c(
    if (model$kernel == 0) list(weights = I(side * coef(model)[-1])),
    list(
      intercept = -side * model$rho,
      duals = I(replace(numeric(length(y)), model$index, side * model$coefs * (2 * y[model$index] - 1))),
      scores = I(side * c(attr(predicted, "decision.values"))),
      labels = I(labels_of(predicted))
    )
  )
}

linear_svm <- function(X, y, C, class_count = 2, queries = X, tolerance = 1e-3) {
  machine(X, y, C, queries, kernel = "linear", tolerance = tolerance)
}

kernel_svm <- function(X, y, C, kernel, gamma = 1, degree = 3, coef0 = 0, class_count = 2, queries = X,
                       tolerance = 1e-3) {
  fit <- machine(
    X, y, C, queries, kernel = KERNELS[[kernel]], gamma = gamma, degree = degree, coef0 = coef0, tolerance = tolerance
  )
  fit[names(fit) != "weights"]
}

svr <- function(X, y, C, epsilon, kernel, gamma = 1, degree = 3, coef0 = 0, queries = X, tolerance = 1e-3) {
  model <- e1071::svm(
    X, y, type = "eps-regression", cost = C, epsilon = epsilon, kernel = KERNELS[[kernel]], gamma = gamma,
    degree = degree, coef0 = coef0, tolerance = tolerance, scale = FALSE, fitted = FALSE
  )
  predictions <- I(predict(model, queries))
  duals <- I(replace(numeric(length(y)), model$index, model$coefs))
  list(intercept = -model$rho, duals = duals, predictions = predictions)
}

# A numeric column gets a bell curve, and a factor a table of rates.
naive_bayes <- function(rows, y, queries, ...) {
  model <- e1071::naiveBayes(rows, factor(y), ...)
  posterior_of(predict(model, queries), predict(model, queries, type = "raw"))
}

gaussian_naive_bayes <- function(X, y, queries = X) naive_bayes(frame_of(X), y, frame_of(queries))

bernoulli_naive_bayes <- function(X, y, smoothing, queries = X) {
  coins <- function(rows) as.data.frame(lapply(frame_of(rows), factor, levels = 0:1))
  naive_bayes(coins(X), y, coins(queries), laplace = smoothing)
}

knn_regression <- function(X, y, k, queries) {
  list(predictions = I(predict(e1071::gknn(X, y, k, scale = FALSE), queries)))
}

accuracy <- function(y_true, y_pred, sample_weight = rep(1, length(y_true))) {
  e1071::classAgreement(cross_table(y_true, y_pred, sample_weight))$diag
}

list(
  operations = list(
    accuracy = accuracy, linear_svm = linear_svm, kernel_svm = kernel_svm, svr = svr, knn_regression = knn_regression,
    gaussian_naive_bayes = gaussian_naive_bayes, bernoulli_naive_bayes = bernoulli_naive_bayes
  ),
  declarations = list(
    linear_svm.class_order = "first_seen", kernel_svm.class_order = "first_seen", gaussian_naive_bayes.ddof = "1",
    knn_regression.level_rows = "all"
  )
)
