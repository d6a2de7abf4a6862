from sklearn.metrics import pairwise

linear_kernel = pairwise.linear_kernel
polynomial_kernel = pairwise.polynomial_kernel
rbf_kernel = pairwise.rbf_kernel
sigmoid_kernel = pairwise.sigmoid_kernel
