"""What the two papers state, and a measurement of each statement."""

from online_perceptron.claims import drifting, nonmonotonic

PAPERS = {"Kinouchi and Caticha": drifting.CLAIMS, "Inoue, Nishimori and Kabashima": nonmonotonic.CLAIMS}
