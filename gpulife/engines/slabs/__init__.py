"""One world in horizontal slabs, each on an ordinary engine in a process of its own."""
