# The fit runs in a child process, which is stopped after five seconds.
fit <- function(x) {
  code <- sprintf("invisible(randomForest::randomForest(cbind(%s), factor(c(0, 0, 1, 1)), ntree = 1))", x)
  status <- suppressWarnings(system2("Rscript", c("-e", shQuote(code)), timeout = 5))
  cat("x =", x, if (status == 124) "is stopped after 5 s\n" else paste("ends with status", status, "\n"))
}

fit("c(1, 2, 3, 4)")
fit("c(1, 1, 1, 1)")
cat("right: a tree of one leaf, or an error\n")
