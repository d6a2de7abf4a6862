"""Puts cases that a target got right to it again: in other manners, and at larger sizes."""
