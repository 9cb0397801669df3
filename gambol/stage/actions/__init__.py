"""What an actor does instead of walking: a move, a jump, mounting, falling and getting up."""
