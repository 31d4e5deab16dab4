"""What the YAML means: processes, slots, activities, compound actions, directives and samples."""
