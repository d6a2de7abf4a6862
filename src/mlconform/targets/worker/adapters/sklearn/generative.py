from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB

gaussian_naive_bayes = GaussianNB
multinomial_naive_bayes = MultinomialNB
bernoulli_naive_bayes = BernoulliNB
linear_discriminant = LinearDiscriminantAnalysis
