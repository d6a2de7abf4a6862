"""Loads the definitions of a script or notebook as they are needed, and never runs the script itself."""
