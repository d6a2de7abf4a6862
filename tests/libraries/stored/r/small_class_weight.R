library(rpart)

rows <- data.frame(x = c(0, 0), y = factor(c(0, 1)))
for (weights in list(c(8, 2), c(0.8, 0.2))) {
  tree <- rpart(y ~ x, rows, weights = weights)
  cat("weights", weights, "give the shares", predict(tree)[1, ], "and the right ones are 0.8 0.2\n")
}
