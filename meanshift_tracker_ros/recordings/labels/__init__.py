"""Reading boxes from label files and topics. Start at `ground_truth.py`."""
