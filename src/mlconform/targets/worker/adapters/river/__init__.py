"""The metrics of river, and the learners that are exact after one pass, fed one row at a time."""

import river

NAME = "river"
VERSION = river.__version__
