"""Rules, findings and fixes; the fix loop; and the write."""
