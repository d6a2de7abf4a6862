x <- 1e6 + c(0, 0, 0, 1, 1, 1)
y <- c(0, 0, 1, 0, 1, 1)
cat("got:  ", round(fitted(nnet::multinom(y ~ x, trace = FALSE))[3:4], 3), "\n")
cat("right: 0.333 0.667\n")
