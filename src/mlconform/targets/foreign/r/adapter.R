# R's own stats, and some packages. Each has a file beside this one, whose value lists its operations.
script <- gsub("~+~", " ", sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
here <- dirname(script)
source(file.path(here, "..", "..", "starters", "r", "protocol.R"))

# A fit that takes no seed may still break ties at random, and a run must repeat.
seed_with <- function(seed = NULL) set.seed(if (is.null(seed)) 0 else seed)

labels_of <- function(classes) as.integer(as.character(classes))

# Formulas find the columns by name, so training rows and queries need the same ones.
frame_of <- function(X) as.data.frame(unname(X))

design_of <- function(fit_intercept) if (fit_intercept) y ~ . else y ~ . - 1

# Model fits look for the weights in the formula's environment, so the call is built with their values.
fit_model <- function(fitter, X, y, fit_intercept, sample_weight, ...) {
  do.call(fitter, list(design_of(fit_intercept), data = cbind(frame_of(X), y), weights = sample_weight, ...))
}

posterior_of <- function(classes, probabilities) list(labels = I(labels_of(classes)), probabilities = probabilities)

cross_table <- function(y_true, y_pred, sample_weight = rep(1, length(y_true))) {
  classes <- sort(union(y_true, y_pred))
  unclass(xtabs(sample_weight ~ factor(y_true, classes) + factor(y_pred, classes)))
}

packages <- c("stats", "rpart", "e1071", "pROC", "randomForest", "class", "MASS", "nnet", "glmnet")
installed <- Filter(function(package) requireNamespace(package, quietly = TRUE), packages)
parts <- lapply(installed, function(package) source(file.path(here, paste0(package, ".R")), new.env())$value)
gathered <- function(key) as.list(do.call(c, lapply(parts, `[[`, key)))
versions <- vapply(installed[-1], function(package) packageDescription(package)$Version, "")

serve(
  name = "R",
  version = paste(c(format(getRversion()), paste(names(versions), versions)), collapse = ", "),
  operations = gathered("operations"),
  declarations = gathered("declarations"),
  notes = lapply(setdiff(packages, installed), function(package) {
    paste(package, "is missing, so its operations are not checked.", install_advice(package))
  })
)
