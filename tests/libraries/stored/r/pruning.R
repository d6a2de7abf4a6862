library(rpart)

rows <- data.frame(x = 1:15, y = factor(c(1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1, 1)))
full <- rpart(y ~ x, rows, minsplit = 2, minbucket = 1, cp = 0, xval = 0)
price <- 0.55
cost <- function(tree) sum(tree$frame$dev[tree$frame$var == "<leaf>"] + price)

cat("prune gives a subtree of cost", cost(prune(full, cp = price / full$frame$dev[1])), "\n")
cat("cutting at nodes 36 and 75 gives one of cost", cost(snip.rpart(full, c(36, 75))), "\n")
