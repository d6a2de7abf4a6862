x <- matrix(c(1, 2, 3, 4))
for (unit in c(1, 1e-4)) {
  answer <- tryCatch(predict(MASS::lda(unit * x, c(0, 0, 1, 1)))$class, error = conditionMessage)
  cat("in units of", unit, ":", as.character(answer), "\n")
}
