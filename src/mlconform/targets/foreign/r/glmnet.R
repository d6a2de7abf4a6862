# glmnet fits y in units of its deviation, which divides the ridge term by that. This undoes it.
elastic_net <- function(X, y, penalty, l1_ratio, fit_intercept, sample_weight = rep(1, length(y)), queries = X) {
  centre <- fit_intercept * weighted.mean(y, sample_weight)
  deviation <- sqrt(weighted.mean((y - centre)^2, sample_weight))
  lambda <- penalty * (l1_ratio + (1 - l1_ratio) * deviation)
  if (ncol(X) == 1) unsupported("glmnet needs two columns")
  model <- glmnet::glmnet(
    X, y, weights = sample_weight, lambda = lambda, alpha = if (lambda > 0) penalty * l1_ratio / lambda else 0,
    intercept = fit_intercept, standardize = FALSE, thresh = 1e-20
  )
  list(weights = I(as.numeric(model$beta)), intercept = model$a0, predictions = I(c(predict(model, queries))))
}

lasso <- function(X, y, penalty, fit_intercept, sample_weight = rep(1, length(y)), queries = X) {
  elastic_net(X, y, penalty, 1, fit_intercept, sample_weight, queries)
}

ridge <- function(X, y, penalty, fit_intercept, sample_weight = rep(1, length(y)), queries = X) {
  elastic_net(X, y, penalty, 0, fit_intercept, sample_weight, queries)
}

list(
  operations = list(ridge = ridge, lasso = lasso, elastic_net = elastic_net),
  declarations = list(ridge.loss_scale = "mean")
)
