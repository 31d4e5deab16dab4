"""Rules, findings and fixes, and the fix loop."""
