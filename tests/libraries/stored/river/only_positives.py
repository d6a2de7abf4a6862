from river import metrics

area = metrics.RollingPRAUC()
area.update(1, 0.9)
area.update(1, 0.8)
print("two positives:", area.get(), "right: 1.0")
area.update(0, 0.1)
print("and a negative below them:", area.get(), "right: 1.0")
