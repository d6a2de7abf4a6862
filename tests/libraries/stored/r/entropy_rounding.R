library(rpart)

rows <- data.frame(x = c(-1, 1, 2), y = factor(c(0, 0, 1)))
control <- rpart.control(minsplit = 2, minbucket = 1, maxdepth = 1, cp = -1, xval = 0)
for (weights in list(c(20, 9, 20), c(2, 0.9, 2))) {
  tree <- rpart(y ~ x, rows, weights = weights, parms = list(split = "information"), control = control)
  cat("weights", weights, "give a cut at", tree$splits[1, "index"], "and the right one is at 1.5\n")
}
