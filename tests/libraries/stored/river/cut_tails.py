import math

from river import optim, utils

print("sigmoid(-34):", utils.math.sigmoid(-34), "right:", 1 / (1 + math.exp(34)))
print("loss at a margin of -20:", optim.losses.Log()(True, -20.0), "right:", math.log1p(math.exp(20)))
