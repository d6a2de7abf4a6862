x <- cbind(1:3, c(2, 0, 1))
cat("got:  ", tryCatch(glmnet::glmnet(x, c(5, 5, 5), alpha = 0, lambda = 1)$a0, error = conditionMessage), "\n")
cat("right: 5\n")
