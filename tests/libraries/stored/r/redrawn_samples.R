set.seed(1)
y <- factor(c(1, rep(0, 19)))
forest <- randomForest::randomForest(cbind(1:20), y, ntree = 1000, keep.inbag = TRUE)

cat("share of samples that hold the only row of class 1:", mean(forest$inbag[1, ] > 0), "\n")
cat("for bootstrap samples, 1 - (19/20)^20:", 1 - (19 / 20)^20, "\n")
