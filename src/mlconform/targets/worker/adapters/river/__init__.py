"""river, fed one row at a time: its metrics and losses, and the learners that reach an exact fit that way."""

import river

NAME = "river"
VERSION = river.__version__
