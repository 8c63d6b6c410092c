"""Fits the numbers of the stories method: python -m training.stories DATA"""
