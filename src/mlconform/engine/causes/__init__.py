"""Finds what explains a group of wrong answers. No cause is better than a false one."""
