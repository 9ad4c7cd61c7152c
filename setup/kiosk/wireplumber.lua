-- WirePlumber would start each output at -24 dB. The kiosk's Set-up page sets the volume instead.
device_defaults.properties["default-volume"] = 1.0
