"""The built-in rules, installed as `refactorer_transforms`."""
