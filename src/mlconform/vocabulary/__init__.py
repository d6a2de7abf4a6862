"""The few types that chapters, oracles and the engine share: operation, case, trial and finding."""
