"""The case that most tests start from."""

SMALL_CASE = """\
[mesh]
size = [4000, 4000, 3000]
elements = [4, 4, 3]

[[material]]
density = 2700
vp = 6000
vs = 3500

[boundary]
absorbing = ["xmin", "zmin"]

[time]
dt = 0.01
steps = 100

[[source]]
position = [1300, 1900, 1400]
force = [1e12, 0, 2e12]
wavelet = { type = "ricker", frequency = 3 }

[[receiver]]
name = "XX.A"
position = [2600, 2300, 3000]
"""
