model <- e1071::gknn(matrix(c(1, 3)), c(0, 6), k = 2)
cat("got:  ", predict(model, matrix(2)), "\n")
cat("right: 3\n")
