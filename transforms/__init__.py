"""The rules. Each is registered by entry point, and installed as `refactorer_transforms`."""
