"""How often a model calls a tool rightly, with the original schema and with each rewrite of it."""
