call <- "class::knn(matrix(1:2000), matrix(0), factor(rep(1, 2000)), k = 1100)"
status <- system2("Rscript", c("-e", shQuote(call)), stdout = FALSE, stderr = FALSE)
cat("R", if (status == 0) "answered" else "crashed", "\n")
cat("right: class 1, which every row has\n")
