"""What the rules on compound actions share."""
