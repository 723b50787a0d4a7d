"""The built-in policies that play any number of objectives, for tests that cover them all."""

import mobandit as mb

WITH_FEATURES = [
    mb.MORRGreedy(),
    mb.MORRGreedy(threshold=0.5),
    mb.MOROGreedy(),
    mb.RoundRobinUCB(),
    mb.RoundRobinTS(),
    mb.MOGLBUCB(),
    mb.Uniform(),
    mb.GPUCB(),
    mb.GPUCB(aim="front"),
]
BY_ROW = [mb.ParetoUCB(), mb.ScalarizedUCB(), mb.ScalarizedUCB(kind="chebyshev")]
POLICIES = WITH_FEATURES + BY_ROW
