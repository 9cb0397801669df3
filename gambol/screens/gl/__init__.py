"""Drawing a draw list with OpenGL 3.3, for the window and for films alike."""
