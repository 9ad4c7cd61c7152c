"""The windowed and the headless kiosk."""
