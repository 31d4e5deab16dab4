"""What the rules that move a part of a slot's description into one of its settings share."""
