x <- cbind(1, c(-1, 1))
fit <- glmnet::glmnet(x, c(1, 3), alpha = 0, lambda = 0, intercept = FALSE, standardize = FALSE)
cat("got:  ", as.numeric(fit$beta), "\n")
cat("right: 2 1\n")
