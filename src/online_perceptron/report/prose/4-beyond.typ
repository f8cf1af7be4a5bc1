= Beyond the papers

Nothing in this section is a verdict on either paper.

== Outside the claims' ranges

The best order of KC's estimator depends on the drift (#fig("beyond/best_estimator")). With a still teacher the first
order's mean error differs from the third's by #remark("first order"), and at $T = 2$ the fifth's by
#remark("fifth order"). Both margins are small, and the third order is a good choice throughout.

#figures("beyond/best_estimator")

The optimal rate never changes the sign of the overlap, so from a negative start it leads to
$R =$ #remark("sign kept"). With $k = 3 sqrt(2 pi)$, in place of INK's $2 sqrt(2 pi)$, the annealed rate has an error of
#remark("other k")$\/alpha$. Without its term in $a$, the rate for queries lets a small overlap grow only above
$a =$ #remark("blind width", digits: 4). At $a = 1$, where INK's summary expects no gain from queries, they change
Hebb's final error by #remark("queries help"), as their Sec. 7.1 reports.

At finite $N$ the benchmark lies _below_ the bound: at $N = 100$ and $alpha = 5$ the difference is
#remark("below the bound"). The bound is a statement about $N = oo$, and the gap closes as $1\/N$
(#fig("beyond/finite_size")). #fig("beyond/wisconsin_spread") shows how far single runs scatter about their mean.

#figures("beyond/finite_size")
#figures("beyond/wisconsin_spread", "beyond/crossed")

== Below the bound

KC's bound holds for students that keep one vector, and add multiples of each example to it. The on-line Bayesian
learner of Opper and Winther keeps a normal belief about the teacher, with a covariance matrix as well as a mean, at a
cost of $N^2$ for each example. It is told the drift and the noise. If we assume that its belief stays calibrated, so
that its mean variance is the true $s^2$, the spectrum of that matrix obeys a closed equation at $N = oo$. We have not
proved the assumption, but simulations follow the result (#fig("beyond/below_the_bound")). With a still teacher the
error is #remark("bayesian still")$\/alpha$, where the bound is #reproduced("twice Bayes")$\/alpha$ and the off-line
Bayes rule has half of that. Under drift there is less to gain. The saturation error is #remark("bayesian slow") times
the bound as $T -> 0$, and #remark("bayesian fast") times at $T = 1$.

#figures("beyond/below_the_bound")

== The two papers crossed

@expected holds for any teacher. With random examples it even crosses the barrier at which optimised queries stall, and
reaches $R =$ #remark("crosses") at $a = 1$. But the self-adaptive rule assumes that every mistake is a sign of its own
ignorance. A wedge makes it err even at $R = 1$, so it takes large steps for ever. At $a = 2$ and $T = 0.05$ it saturates at
#remark("crossed adaptive"), where the bound is #remark("crossed bound") (#fig("beyond/crossed")).

Simple rules can do well, if they are tuned. #fig("beyond/hebb_or_perceptron") shows where Hebb's rule with its
best decay beats the perceptron rule, and #fig("beyond/best_margin") how the best margin of relaxation grows with the drift.

#figures("beyond/hebb_or_perceptron", "beyond/best_margin")

== A rule that is told nothing

Expected Stability needs the overlap, the wedge and the noise. But these three also fix the probability of a label,
$ p(Delta) = lambda + (1 - 2 lambda) [H((a + R Delta) / s) + H((R Delta - a) / s) - H((R Delta) / s)], $
and the student sees $Delta$. It can therefore fit them to its own stabilities, and use the fit in @expected. Our
_self-calibrating_ rule does so with a Kalman filter. Let $bold(theta)$ be the three guesses, each on a logistic scale
that keeps it within a range, and $bold(y) = partial ln p \/ partial bold(theta)$. Then
$ rate(bold(theta)) = P bold(y), quad rate(P) = Q - P bold(y) bold(y)^top P, $
apart from a cap on single steps and a weak pull towards a first guess. $P$ is the uncertainty of the fit. Its
off-diagonal part is what tells noise from a wedge, which cause mistakes at different stabilities. The diagonal
matrix $Q$ lets the overlap change quickly, the noise slowly, and the wedge hardly at all. The rule has nine memories, and a
theory at $N = oo$ like any other. Its guesses find the true values, and follow a change of noise and of teacher
(#fig("beyond/calibration")).

#figures("beyond/calibration")

We tuned its constants on a fixed grid of teachers, and then drew others at random, with $a >= 1.5$, $lambda <= 0.2$ and $T$ from
0.005 to 0.05. For each we took the mean error from $alpha = 50$ to 100 at $N = 149$, over the bound's. The median of this ratio is
#remark("calibrating median", digits: 4) and the largest is #remark("calibrating worst", digits: 4)
(#fig("beyond/calibration_gap")). On the teacher that defeats the self-adaptive rule it saturates at
#remark("crossed calibrating").

#figures("beyond/calibration_gap")

It has limits. Its guesses are confined to wedges above $ac1$ and to moderate noise. At $a = 1$ it learns almost nothing, and at $alpha = 200$ has an error of
#remark("calibrating narrow"). It always allows for some drift, so on a still and clean teacher its error at $alpha = 100$ is
#remark("calibrating still") times the bound. After a switch it first blames the noise, and over the next ten units of
$alpha$ its error is #remark("calibrating switch") times the bound.

== Blurred and fleeing teachers

Two more teachers fit the same equations (#fig("beyond/blurred_and_fleeing")). With _field noise_ $gamma$ the label is
taken from $(v + gamma xi) \/ sqrt(1 + gamma^2)$, for a normal $xi$. Its mistakes lie near the boundary, and a still teacher can
still be learnt, but at $gamma = 0.5$ the bound falls only with the power #remark("blurred power") of $alpha$. With
_evasion_ $eta$ the teacher turns straight away from the student, which adds $-eta s$ to $dif R \/ dif alpha$. The bound's
saturation error then grows with the power #remark("evasion power") of $eta$.

#figures("beyond/blurred_and_fleeing")
