"""Other ways to make one call, none of which may change its answer."""
