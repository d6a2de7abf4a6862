library(e1071)

y <- factor(c(1, 0))
for (offset in c(0, 1e4)) {
  model <- svm(cbind(offset + c(1, -1)), y, kernel = "linear", cost = 1, scale = FALSE)
  cat("linear, offset", offset, "gives the weight", coef(model)[2], "and the right one is 1\n")
}
for (offset in c(0, 1e9)) {
  model <- svm(cbind(offset + c(1, -1)), y, gamma = 0.5, cost = 10, scale = FALSE)
  cat("RBF, offset", offset, "gives the dual", model$coefs[1], "and the right one is", 1 / (1 - exp(-2)), "\n")
}
