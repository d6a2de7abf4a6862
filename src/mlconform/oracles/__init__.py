"""Each oracle certifies one answer on any data. It knows nothing of input families, and keeps no cache."""
