"""Where the manual says to hang the camera and lay the mat."""

CAMERA_HEIGHT_M = 1.1
MAT_DISTANCE_M = 2.8  # from the camera to the mat's middle
# Tipped further than this, the camera cuts off a tall member's raised hands or their feet.
MOST_TILT_DEG = 5.0
