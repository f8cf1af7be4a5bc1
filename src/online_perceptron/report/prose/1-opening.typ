#align(center)[
  #text(17pt, weight: "bold")[A replication of two papers \ on on-line perceptron learning]
  #v(0.8em)
  The online-perceptron maintainers
  #v(1em)
  #block(width: 84%, align(left, par(first-line-indent: 0em, text(9.5pt)[
    *Abstract.* Kinouchi and Caticha bounded the error with which a perceptron can track a drifting rule by weighting its examples, and gave an
    algorithm that comes close to the bound. Inoue, Nishimori and Kabashima studied a perceptron whose teacher is not
    monotonic, and so cannot be learnt. We treat both as one model, redraw all their figures from a general theory and
    from simulations, and test what the two texts state. Their main results hold. #build.headline All that changes a
    conclusion is in the second paper: label noise does not prevent over-training; and when the teacher's wedge is
    narrow, the optimal rate can rescue Hebb's rule, plain queries converge as a power law, and optimised queries can
    stall. We then cross the two papers. The first one's algorithm fails on the second one's teacher, and we give a
    rule that is told nothing about its teacher and still stays close to the bound. A student that also keeps a
    covariance goes below it.
  ])))
]

= Introduction

In on-line learning a student sees each example once, and changes its weights at once. With many inputs its progress
obeys a few differential equations, and so one can ask exactly how well a whole family of algorithms can do. The two papers that we
replicate ask this for teachers that can never be learnt completely.

Kinouchi and Caticha (KC) [1] let the teacher wander. They find the weighting of examples that raises the student's
overlap with it fastest. That gives a lower bound on the error of any student that adds multiples of its examples to one
vector, and suggests a practical rule, which estimates its own
error from its recent mistakes. Inoue, Nishimori and Kabashima (INK) [2] keep the teacher still, but reverse its answer
when its field is large. They follow the perceptron rule and Hebb's rule on this teacher, and try to improve them with
a schedule for the learning rate, with queries, and with weight decay.

We had neither the authors' programs nor their pictures. We worked from scanned preprints, in which the text and the
captions survive, and we have not seen the published versions, which may have mended anything that we report. So we
cannot compare curves. We compare statements: we take what the texts assert, and measure it with programs that
contain none of their solutions.

Equation numbers such as (15) or (7.8) are those of the papers. Ours begin with an R.

= The model

A teacher $bold(B)$, of unit length, and a student $bold(J)$, of length $l$, have $N$ components each. An input
$bold(S)$ has $|bold(S)|^2 = N$. Its components are $plus.minus 1$ in KC, and it is uniform on the sphere in INK. Time is
the number of examples for each weight, $alpha$. The teacher's field $v = bold(B) dot bold(S)$ gives the label
$ sigma = "sign"[v (a - v)(a + v)], $
which is then flipped with probability $lambda$. KC's teacher has the wedge width $a = oo$. The student's field is
$u = bold(J) dot bold(S) \/ l$, and the _stability_ $Delta = sigma u$ is negative for a mistake. After each example
$ bold(J) <- (1 - Lambda / N) bold(J) + F / N sigma bold(S), $
where $Lambda$ is a weight decay and the modulation $F$ defines the rule. The teacher then turns in a random direction,
by the angle whose cosine is $1 - T\/N$; we call $T$ the drift. Synaptic noise of strength $tilde(T)$ shakes the student
in the same way. A _query_ is an input on the student's boundary, $u = 0$.

The error depends only on the overlap $R = bold(B) dot bold(J) \/ l$. With $s = sqrt(1 - R^2)$,
$ E'(R) = -1 / (pi s) (1 - 2 e^(-a^2 \/ 2 s^2)), quad E(1) = 2 H(a), $ <error>
where $H$ is the upper tail of the normal distribution. Without a wedge this is $E = arccos(R)\/pi$. Below the width
$ac1 = sqrt(2 ln 2)$ the error has a local minimum at $R_* = -sqrt(1 - a^2 \/ a_"c1"^2)$ and a local maximum at $|R_*|$
(#fig("nonmonotonic/fig01")). Below a second width, which we find at $ac2 =$ #reproduced("a_c2", digits: 4), that
minimum is the global one, so that the best overlap jumps (#fig("nonmonotonic/fig03")). We write $D = e^(-a^2\/2)$, which is INK's $Delta$, and $A = 1 - 2D$ and
$b = sqrt(2\/pi) A$.

#figures("nonmonotonic/fig01", "nonmonotonic/fig03")

Hebb's rule has $F = g$, a learning rate. The perceptron rule has $F = g$ for a mistake, and 0 otherwise. The other
rules have $F = l W(Delta)$, so that the length plays no part. For Adaline $W = kappa - Delta$, and relaxation keeps the
positive part of that. _Expected Stability_ is the $W$ that makes $R$ grow fastest. If $p(Delta)$ is the probability of
the label that was given, it is
$ W = s^2 / R^2 (dif ln p) / (dif Delta). $ <expected>
Its theory is KC's _bound_, and its simulation, which is told the true overlap, is their _benchmark_. Their
_self-adaptive_ rule replaces $s\/R = tan pi E$ by a short series in $hat(e)$, the share of recent mistakes, which it
forgets at a rate $omega$.

= Methods

== Theory

As $N -> oo$ the fields become normal, with $v = R u + s z$ for independent $u$ and $z$. For any rule, with $W = F\/l$,
$ rate(R) &= s mean(W sigma z) - R (mean(W^2) / 2 + T + tilde(T)), \
  rate(ln l) &= mean(W Delta) + mean(W^2) / 2 + tilde(T) - Lambda, $ <flow>
and a rule's memory follows the mean of its own update. We average over $z$ and $sigma$ in closed form, and over $u$ by
Gauss–Legendre quadrature on panels that narrow where the label changes. Every solution is held against a second, finer
grid. The same code serves every rule, so the papers' closed forms, which it does not contain, are independent tests
of it, as it is of them.

== Simulation

Inputs with components $plus.minus 1$ are simulated with explicit vectors. For spherical inputs, symmetry makes $(R, l)$ a
Markov chain at every $N$, and we simulate that chain, which is exact. Unless a caption says otherwise, a figure
shows the mean of 50 runs at $N = 149$, or at $N = 99$ where KC used that size. Rules in one figure meet the same teachers
and examples. A plain line is theory; markers, and lines that carry dots, are simulation, with one standard error.
INK have theory only, and the simulations in their figures are our addition. They start from
$(R, l) = (0.01, 0.1)$.

One kind of simulation is not independent of the theory. The optimal learning rate is singular at $R = 0$, where a
finite student's overlap is mostly noise, so those runs take their rate from the theory's own curve. They test the
student's response to that rate, and not the rate itself.

== Claims and verdicts

We took #build.claims.len() claims from the two texts. Each is tested where it was made: with the paper's own starts and
parameters, and in the regime that it names. A claim is _reproduced_ if the measurement agrees with it, _corrected_ if
it does not but agrees with a form that we derive, and _refuted_ otherwise; none is refuted. For a simulated claim we
add runs until the result lies four standard errors from the edge of what would pass. An error counts once, however
often the text repeats it. Whatever we measured outside a claim's own range is a remark, and carries no verdict.

We grade each correction. It changes a _conclusion_ if the physics is different, and a _formula_ if only a rate or a
prefactor is. A _slip_ is a misprint, a sentence that the paper has right elsewhere, or perhaps a fault of the scan. Where a text
says only "close" or "better", the number that we test is our reading, and is marked so. The readings and the grades
are model-labelled: a language model made them, and the authors have not been asked. Every result in this article is
read from the build, which stops if a verdict that the text relies on changes.
