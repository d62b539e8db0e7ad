"""What every command shares: its settings, its folder, its runner and its record."""
