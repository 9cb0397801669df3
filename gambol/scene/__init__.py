"""From a snapshot to what is seen: the camera, the readout and the list of things to draw."""
