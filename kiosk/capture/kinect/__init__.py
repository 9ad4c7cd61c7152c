"""The Azure Kinect: the live device, and its recordings."""
