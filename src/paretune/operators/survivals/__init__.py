"""The compiled rules behind `Survival`. All but the angle penalty thin the fronts that `ranking` sorts."""
