"""Exercises: their code and answers, how they are judged, and how they are shown."""
