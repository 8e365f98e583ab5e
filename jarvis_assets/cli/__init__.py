"""The jarvis command, one module a command group."""
