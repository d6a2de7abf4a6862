from sklearn.linear_model import ElasticNet, Lasso

lasso = Lasso
elastic_net = ElasticNet
