x <- 1e8 + 0:2
y <- 0:2

cat("slope from lm:", coef(lm(y ~ x))[2], "\n")
cat("with tol = 1e-12:", signif(coef(lm(y ~ x, tol = 1e-12))[2], 6), "\n")
cat("right: 1\n")
