from sklearn.svm import SVC, SVR

linear_svm = SVC
kernel_svm = SVC
svr = SVR
