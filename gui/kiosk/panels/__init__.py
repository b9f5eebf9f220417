"""The parts of the kiosk that lie over its picture. Each scales to the room that it is given."""
