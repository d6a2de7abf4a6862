import pathlib


def odds(p):
    return p / (1 - p)


def logit(p):
    raise NotImplementedError


def softmax(scores):
    return list(pathlib.Path().glob("/absolute"))
