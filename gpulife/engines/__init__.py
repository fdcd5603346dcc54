"""What holds a world and steps it. Only this package knows how cells are stored."""
