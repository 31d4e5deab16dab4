"""How data moves: which expression reads what, and which activities are chained."""
