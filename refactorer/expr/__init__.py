"""The DSL, mappers and templates: trees with source offsets, a printer and an evaluator."""
