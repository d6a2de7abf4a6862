model <- e1071::naiveBayes(data.frame(x = c(-1, 0, 1, 99, 100, 101)), factor(c(0, 0, 0, 1, 1, 1)))
cat("got:   class", as.character(predict(model, data.frame(x = 95))), "at x = 95\n")
cat("right: class 1, whose mean is 5 deviations away, against 95\n")
