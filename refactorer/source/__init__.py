"""YAML as text: a span tree, and edits that become splices. Only here are indents and quotes known."""
