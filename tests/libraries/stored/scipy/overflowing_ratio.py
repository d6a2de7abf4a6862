from scipy.stats import entropy

print("bits:", entropy([0.5, 0.5], [2.0**-1040, 1], base=2), "right:", (1039 - 1) / 2)
