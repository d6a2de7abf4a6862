import math

from scipy.special import logsumexp

print("logsumexp:", logsumexp([0, -50]), "right:", math.exp(-50))
