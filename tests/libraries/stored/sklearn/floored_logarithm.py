from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

model = LinearDiscriminantAnalysis().fit([[2], [5], [1]], [1, 0, 1])
print(f"got:   {model.predict_log_proba([[-39]])[0, 0]:.1f}")
print(f"right: {-model.decision_function([[-39]])[0]:.1f}")
