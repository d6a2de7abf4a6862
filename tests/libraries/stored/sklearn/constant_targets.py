from sklearn.metrics import r2_score

print("targets of 0.7:", r2_score([0.7] * 3, [-1, 0, 1]))
print("targets of 0.5:", r2_score([0.5] * 3, [-1, 0, 1]), "which is right for both")
