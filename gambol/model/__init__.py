"""What is asked for and what comes of it: commands, shows, snapshots and takes. Plain values."""
