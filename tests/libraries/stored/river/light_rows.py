from river import metrics

for unit in (1 / 3, 1):
    metric = metrics.R2()
    metric.update(0, 1, 2 * unit)
    metric.update(-1, -1, unit)
    print(f"weights that sum to {3 * unit:g}: {metric.get():.3f}")
print("right: -2 for both")
