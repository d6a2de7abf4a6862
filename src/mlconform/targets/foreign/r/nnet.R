# decay multiplies the sum of the squared weights, with no half.
softmax_regression <- function(X, y, penalty, fit_intercept, sample_weight = NULL, queries = X,
                               max_iterations = 10000) {
  seed_with()
  model <- fit_model(
    nnet::multinom, X, factor(y), fit_intercept, sample_weight,
    decay = penalty / 2, maxit = max_iterations, abstol = 0, reltol = 1e-16, MaxNWts = Inf, trace = FALSE
  )
  # One query gives a vector, and two classes only the probability of the second.
  shares <- matrix(predict(model, frame_of(queries), type = "probs"), nrow(queries))
  posterior_of(predict(model, frame_of(queries)), if (ncol(shares) == 1) cbind(1 - shares, shares) else shares)
}

list(
  operations = list(softmax_regression = softmax_regression),
  declarations = list(softmax_regression.reference_class = "first", softmax_regression.penalized_intercept = "yes")
)
