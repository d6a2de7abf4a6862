linear_discriminant <- function(X, y, priors = NULL, queries = X) {
  # predict breaks ties at random.
  seed_with()
  options <- list(X, factor(y))
  options$prior <- priors
  model <- do.call(MASS::lda, options)
  predicted <- predict(model, queries)
  c(posterior_of(predicted$class, predicted$posterior), list(priors = I(model$prior), means = model$means))
}

list(
  operations = list(linear_discriminant = linear_discriminant),
  declarations = list(linear_discriminant.ddof = "1")
)
