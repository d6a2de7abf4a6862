"""Support vector machines, against an optimum with a known duality gap."""
