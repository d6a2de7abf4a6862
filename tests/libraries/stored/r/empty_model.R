model <- e1071::svm(matrix(1:4), c(0, 0.1, 0, 0.1), epsilon = 1, scale = FALSE, fitted = FALSE)
cat("got:  ", tryCatch(predict(model, matrix(2)), error = conditionMessage), "\n")
cat("right:", -model$rho, "\n")
