"""The Qt panel: the stepper, the step's text, its pictures and the rows. It knows no algorithm."""
