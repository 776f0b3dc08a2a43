"""Reading images from bags, videos, image folders and webcams. Start at `opening.py`."""
