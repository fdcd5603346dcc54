"""GL plumbing: contexts, programs and textures. It knows nothing of cells."""
