"""The lasso and the elastic net, against an optimum with a known duality gap."""
