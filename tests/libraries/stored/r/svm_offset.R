library(e1071)

score <- function(kernel, offset, ...) {
  svm(cbind(offset + c(1, -1)), factor(c(1, 0)), kernel = kernel, cost = 10, ...)$decision.values[1]
}
for (case in list(list("linear", 1e4), list("radial", 1e9))) {
  by_default <- do.call(score, case)
  unscaled <- do.call(score, c(case, scale = FALSE))
  cat(case[[1]], "at offset", case[[2]], "scores", by_default, "by default and", unscaled, "unscaled. Right: 1\n")
}
