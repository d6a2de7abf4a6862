options(warn = 2) # A warning would stop the script.
model <- glm(y ~ x, binomial, data.frame(x = c(-1, 1), y = c(0, 1)))

cat("slope", signif(coef(model)[2], 4), "converged", model$converged, "\n")
cat("right: the loss 2 log(1 + exp(-w)) falls for ever, so no slope is best\n")
