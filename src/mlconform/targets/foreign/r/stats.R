# An aliased column has the coefficient NA, which predict reads as 0.
coefficients_of <- function(model, fit_intercept) {
  values <- replace(coef(model), is.na(coef(model)), 0)
  if (fit_intercept) list(weights = I(values[-1]), intercept = values[1]) else list(weights = I(values))
}

least_squares <- function(X, y, fit_intercept, sample_weight = NULL, queries = X) {
  model <- fit_model(lm, X, y, fit_intercept, sample_weight)
  predictions <- predict(model, frame_of(queries))
  c(coefficients_of(model, fit_intercept), list(fitted = I(fitted(model)), predictions = I(predictions)))
}

# The coefficients are those of orthogonal polynomials, not of powers, so they are not shown.
polynomial_regression <- function(x, y, degree, queries = x) {
  model <- lm(y ~ poly(x, degree))
  list(fitted = I(fitted(model)), predictions = I(predict(model, data.frame(x = queries))))
}

generalised_model <- function(family, predictions_of) {
  function(X, y, fit_intercept, sample_weight = NULL, queries = X, tolerance = 1e-8, max_iterations = 0) {
    control <- glm.control(epsilon = tolerance, maxit = glm.control()$maxit + max_iterations)
    model <- fit_model(glm, X, y, fit_intercept, sample_weight, family = family, control = control)
    predicted <- function(type) I(predict(model, frame_of(queries), type = type))
    c(coefficients_of(model, fit_intercept), predictions_of(predicted), list(converged = model$converged))
  }
}

standardize <- function(X, queries = X) {
  standardized <- scale(X)
  centre <- attr(standardized, "scaled:center")
  spread <- attr(standardized, "scaled:scale")
  transformed <- scale(queries, centre, spread)
  list(standardized = standardized, transformed = transformed, mean = I(centre), scale = I(spread))
}

# As ?sample advises: given a single number, sample itself would draw from 1 up to it.
bootstrap <- function(values, n_samples, seed = NULL) {
  seed_with(seed)
  lapply(seq_len(n_samples), function(i) I(values[sample.int(length(values), replace = TRUE)]))
}

list(
  operations = list(
    logit = function(p) qlogis(p),
    sigmoid = function(z) plogis(z),
    log_sigmoid = function(z) plogis(z, log.p = TRUE),
    polynomial_features = function(x, degree) unclass(poly(x, degree = degree, raw = TRUE)),
    least_squares = least_squares,
    polynomial_regression = polynomial_regression,
    logistic_regression = generalised_model(binomial(), function(predicted) {
      list(scores = predicted("link"), probabilities = predicted("response"))
    }),
    poisson_regression = generalised_model(poisson(), function(predicted) {
      list(predictions = predicted("response"))
    }),
    confusion_matrix = cross_table,
    standardize = standardize,
    bootstrap = bootstrap,
    average_predictions = function(predictions, weights = rep(1, nrow(predictions))) {
      apply(predictions, 2, weighted.mean, weights)
    }
  ),
  declarations = list(standardize.ddof = "1")
)
