set.seed(1)
X <- cbind(c(1, 1, 2, 2), c(1, 2, 1, 2))[rep(1:4, 2), ]
y <- rep(c(0, 1, 1, 0), 2)
forest <- randomForest::randomForest(X, y, ntree = 1000, keep.inbag = TRUE)
roots <- forest$forest$xbestsplit[1, forest$forest$nodestatus[1, ] != -1]
cat("thresholds at the roots:", sort(unique(roots)), "and only 1.5 separates any rows\n")

errors <- (predict(forest, X, predict.all = TRUE)$individual - y) * forest$inbag
cat("trees whose errors on their own sample do not sum to 0:", sum(abs(colSums(errors)) > 1e-9), "\n")
cat("right: none, since each leaf holds the mean of its rows\n")
