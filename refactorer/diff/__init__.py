"""What changed between two versions of a workspace, and how to take a tenant from one to the other."""
