"""The viewer behind `gamepath watch`, which shows a search step by step.

`race` holds the state, `picture` draws it with numpy and Pillow, and `window` and `recording`
put that one picture on the screen or in a file.
"""
