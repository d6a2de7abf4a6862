from river import metrics

metric = metrics.CrossEntropy()
try:
    metric.update(1, {0: 0.5, 1: 0.5}, 0.0)
    metric.update(1, {0: 0.5, 1: 0.5}, 1.0)
    print("got:  ", metric.get())
except ZeroDivisionError as error:
    print("got:  ", repr(error))
print("right: 0.693")
