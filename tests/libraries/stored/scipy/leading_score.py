import math

from scipy.special import log_softmax

print("got:  ", log_softmax([0, -40])[0])
print("right:", -math.log1p(math.exp(-40)))
