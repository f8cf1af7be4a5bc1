= Drifting rules

Every conclusion of KC is reproduced.

== The bound

With a still teacher, Expected Stability has an error of #reproduced("twice Bayes")$\/alpha$, twice that of the Bayes
rule, as KC say. Under drift the error saturates (#fig("drifting/fig01")). Plain Hebbian learning gives old and new
examples the same weight, and falls ever further behind. The best constant weight decay cures that, but not as well as
weighting each example by how much it surprises the student. With queries there are no surprises, since every stability
is zero, and the two rules end at the same error (#fig("drifting/fig02")).

#figures("drifting/fig01", "drifting/fig02")

For slow drift the saturation error grows as $T^z$. We measure $z =$ #reproduced("z of Hebb") for Hebb's rule with the
best decay, #reproduced("z of the bound") for the bound, and #reproduced("z with queries") with queries, against the
printed $1\/4$, $1\/3$ and $1\/2$ (#fig("beyond/saturation_exponents")). The bound's prefactor is #reproduced("C"), as
printed. KC's relation between $z$ and the exponent of learning without drift holds to within
#number(claim("exponent relation", "reproduced").tolerance, digits: 1).

#figures("beyond/saturation_exponents", "drifting/fig03")

One formula needs a correction, which touches no error curve. KC let one symbol stand for drift and synaptic noise
together. That is right in the equation for the overlap, but their (15) keeps it in the equation for the length, and a
teacher's motion cannot lengthen the student. Only $tilde(T)$ belongs there, as in @flow. Under drift alone, the
simulated benchmark's $ln l$ grows at the rate #corrected("length", "formula"), where (15) gives
#corrected("length", "formula", column: "printed_value", digits: 1). The decay that KC derive from it does hold the length
under synaptic noise, where we measure a rate of #reproduced("decay holds"). Under drift it shrinks the student, at the rate
#remark("decay shrinks").

== The self-adaptive rule

The tangent of an estimated error is a poor estimate of the tangent, since one unlucky streak sends it to infinity. KC
cut its series short, and find the third order best. So do we (#fig("drifting/fig03")), by #reproduced("third order") in
the mean error. Their caption names no drift, and we chose $T = 0.2$.

#figures("drifting/fig04", "drifting/fig05")

The forgetting rate trades lag against noise (#fig("drifting/fig04")). Of the values that KC tried, $omega = 2$ is the best,
by #reproduced("omega"). The optimum is broad: halving or doubling $omega$ costs as little as #remark("omega near 2").
The large error at $omega = 20$ is an effect of finite size. The estimate $hat(e)$ then rests on about $N\/omega$ examples, a
handful at $N = 99$, and swings between zero and several times the true error. At the end of the run the error lies
#remark("omega 20") above its own theory, and with ten times the size only #remark("omega 20, large").

With these choices the rule stays close to the bound at each of KC's four drifts, though it is told none of them
(#fig("drifting/fig05")). At the end it lies above by at most #reproduced("close to the bound"). It follows a drift that
starts and stops (#fig("drifting/fig06")). In the Wisconsin test, where the teacher is suddenly replaced, Hebb's rule
clings to what it learnt first, and its error stays above the self-adaptive rule's by #reproduced("Wisconsin")
(#fig("drifting/fig07")).

#figures("drifting/fig06", "drifting/fig07")
