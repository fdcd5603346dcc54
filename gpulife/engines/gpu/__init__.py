"""The engine on the GPU."""
