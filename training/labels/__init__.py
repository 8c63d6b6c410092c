"""Model-made labels of reports and their types, which the screen and the encoder's heads share."""
