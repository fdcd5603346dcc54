"""The 2-D editor, with no window and no picture. editor.py lists its parts."""
