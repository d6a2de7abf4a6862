library(rpart)

rows <- data.frame(x = rep(c(-1, 1, 2), each = 10), y = factor(rep(c(0, 0, 1), each = 10)))
for (weights in list(c(20, 9, 20), c(2, 0.9, 2))) {
  tree <- rpart(y ~ x, rows, weights = rep(weights, each = 10), parms = list(split = "information"))
  cat("weights", weights, "give a cut at", tree$splits[1, "index"], "and the right one is at 1.5\n")
}
