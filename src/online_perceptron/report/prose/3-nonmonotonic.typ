= Non-monotonic rules

INK's equations of motion are all reproduced, and so are most of the laws that they draw from them. We go through the
paper in its own order, and then derive the four results on which we differ.

== What holds

Without a wedge the perceptron rule reaches $R = 1$ from every start that we tried, though not always directly
(#fig("nonmonotonic/fig04")). Its error falls with the power #reproduced("perceptron power") of $alpha$ and the prefactor
#reproduced("perceptron prefactor"). With a wedge it goes on making mistakes at $R = 1$, and these push it back to a fixed
point at $R_0 = 1 - 2D$ (#fig("nonmonotonic/fig05")), where its error is above the least possible one
(#fig("nonmonotonic/fig02"), #fig("nonmonotonic/fig03")). INK's estimate (3.6) of that error for a wide wedge keeps the
smaller of two terms. At $a = 4$ we measure #corrected("wide wedge", "formula"), where $2H(a)$ is
#corrected("wide wedge", "formula", column: "printed_value"). The missing term is
$arccos(R_0)\/pi approx 2 sqrt(D)\/pi$.

#figures("nonmonotonic/fig04", "nonmonotonic/fig05", "nonmonotonic/fig02", "nonmonotonic/fig06")

Hebb's rule follows the mean of $sigma bold(S)$, which points along the teacher for $a > ac1$ and against it otherwise
(#fig("nonmonotonic/fig06")). With a narrow wedge the student therefore runs through the minimum at $R_*$ and on to
$R = -1$. This is INK's over-training (#fig("nonmonotonic/fig07")).

#figures("nonmonotonic/fig07", "nonmonotonic/fig08")

The learning rate that makes $|R|$ grow fastest gives the perceptron rule an error of
#reproduced("optimal prefactor")$\/alpha$ on a learnable teacher, which is INK's $4\/(pi alpha)$. It drives the overlap to 1 from each
of their starts (#fig("nonmonotonic/fig09"), #fig("nonmonotonic/fig10")). That helps with a wide wedge and harms with a
narrow one (#fig("nonmonotonic/fig11"), #fig("nonmonotonic/fig12")). The annealed rate $g = k l\/alpha$ needs no
knowledge of the overlap, and has the crossover at $b k = 1$ that INK describe. With the best $k$, its prefactor of
$alpha^(-1\/2)$ is at most #reproduced("annealed prefactor") of Hebb's at the widths that we tried. That is our reading
of their summary, which calls it somewhat improved.

#figures("nonmonotonic/fig09", "nonmonotonic/fig10", "nonmonotonic/fig11", "nonmonotonic/fig12")

Queries halve the prefactor of Hebb's error, from #reproduced("Hebb prefactor") to #reproduced("query prefactor"), and
they end the over-training (#fig("nonmonotonic/fig13")). So does weight decay (#fig("nonmonotonic/fig14")): at $a = 0.5$
a search finds the best decay at #reproduced("best decay", digits: 4), which is their (8.3). With the optimal rate,
queries give an exponential approach. Its rate, #reproduced("exponent without a"), survives when the term in $a$ is
dropped from the learning rate, as INK expect. The sections of their paper that have no figure are drawn in
#fig("beyond/undrawn_sections").

#figures("nonmonotonic/fig13", "nonmonotonic/fig14", "beyond/undrawn_sections")

== Noise does not prevent over-training

In Sec. 4.2, INK report that with $lambda = 0.2$ and $a = 0.5$ the error has no minimum, and infer that the overlap
sticks before it reaches $R_*$. Their own equations (4.5) and (4.6) can be solved. In the variables $r = l R$ and
$q = l^2 s^2$ they read
$ rate(r) = b (1 - 2 lambda), quad rate(q) = 1. $
Thus $r$ grows as $alpha$, and $sqrt(q)$ only as $sqrt(alpha)$. For a short start,
$ R / s approx b (1 - 2 lambda) sqrt(alpha). $ <hebb>
For $a < ac1$ the overlap goes to $-1$ at every $lambda < 1\/2$. It passes $R_*$ on the way, so the error has the same
minimum as without noise, later by the factor $(1 - 2 lambda)^(-2)$. At INK's parameters we measure a final overlap of
#remark("noisy overlap"), a delay of #remark("noisy delay"), and a rise of #corrected("noise", "conclusion") after the
minimum (#fig("nonmonotonic/fig08")). A plot that ends before the delayed minimum would show what they describe.

== The optimal rate can rescue Hebb's rule

In Sec. 5.2, INK conclude that for $a < ac1$ the optimal rate makes Hebb's rule worse from a positive overlap, since it
leads to the error $2H(a)$, which they take to exceed $1\/2$. The limit is right. The rate is $g = b s^2 l\/R$, and with it
$ rate(R) = (A^2 s^4) / (pi R), quad 1 / s^2 = 1 / s_"init"^2 + (2 A^2) / pi alpha. $
Only $A^2$ appears. When $A < 0$ the rate is negative, the student unlearns the examples, and $R$ goes to $+1$. But $2H(a)$
exceeds $1\/2$ only below $a =$ #remark("guessing width"), and from $ac2$ on it is the least error that any student can have.
Between the two critical widths the optimal rate therefore turns an outcome worse than guessing into the best one. At $a = 1$ the error
tends to #corrected("rescue", "conclusion"), against #remark("plain Hebb") at a constant rate
(#fig("beyond/undrawn_sections")b). For narrower wedges than that threshold, INK's conclusion stands.

== Queries converge as a power law

With queries Hebb's length is $l = sqrt(alpha)$, and INK's (7.3) is
$ rate(R) = phi.alt(R) / sqrt(alpha) - R / (2 alpha), quad phi.alt(R) = sqrt(2 / pi) s (1 - 2 e^(-a^2 \/ 2 s^2)). $ <queries>
For $a < ac1$ the overlap tends to $R_*$, where $phi.alt$ vanishes with the slope $-c$, and
$c = sqrt(2\/pi) a^2 |R_*| \/ s_*^3$. Their (7.8) has the error approach $E(R_*)$ from below, as an exponential of
$-sqrt(alpha)$. The first term of @queries alone would give a decay of that kind. But the second term keeps pushing,
and with $delta = R - R_*$ the two balance at
$ delta = (|R_*|) / (2 c sqrt(alpha)), $
which outlasts any such exponential. Comparing @error with @queries shows that $E' = -phi.alt \/ (sqrt(2 pi) s^2)$, so
that $E''(R_*) = c \/ (sqrt(2 pi) s_*^2)$, and
$ eps - E(R_*) = E'' delta^2 / 2 = sqrt(2 ln 2 - a^2) / (32 a ln 2) 1 / alpha. $
The approach is a power law, and it is from above, as it must be at a minimum. At $a = 1$ the coefficient of $1\/alpha$ is
#corrected("power law", "conclusion", column: "corrected_value", digits: 4), and the general equations give
#corrected("power law", "conclusion", digits: 4).

== Optimised queries can stall

After (7.14), INK state that queries with the optimal rate reach the least error, exponentially, for all $a > ac2$.
That rate is $g = l phi.alt \/ R$, and it gives
$ rate(R) = (phi.alt(R)^2) / (2 R). $
For $a < ac1$, $phi.alt$ also vanishes at $+|R_*|$, the local _maximum_ of the error. The zero is double, so a student
that comes from a small overlap creeps up to it and never passes:
$ R = |R_*| - (2 |R_*|) / (c^2 alpha). $
At $a = 1$ we measure #remark("barrier law") for the coefficient of $1\/alpha$, in agreement with this. The error tends to
#corrected("barrier", "conclusion"), which is worse than guessing (#fig("beyond/barrier")). Only a student that
starts beyond the barrier reaches the least error, #remark("beyond the barrier"). The statement holds for $a > ac1$,
and that is the range which INK give in their summary.

#figures("beyond/barrier")

== The other corrections

@corrections lists the remaining corrections to both papers. None changes a conclusion. The factor $sqrt(3)$ in (3.13) returns after (5.19), as a change of
prefactor that the optimal rate is said to cause; we measure a ratio of #remark("same prefactor").

#figure(kind: table, placement: top, caption: [Corrections to formulas, and slips. A dagger marks what may be the fault of
  our scan, and brackets our reading of a sentence. $d = lambda + D - 2 lambda D$. A start is given as (overlap, length).], {
  set text(7.5pt)
  set par(justify: false)
  let row(claim) = (
    [#if claim.paper.starts-with("K") [KC] else [INK] #claim.location],
    [#typeset(claim.claim) #text(fill: luma(90))[(#claim.experiment.replace("_", " "))]],
    [#if claim.wording == "our reading" { "[" + claim.printed + "]" } else { typeset(claim.printed) }#if claim.may_be_scan == "true" [ †]],
    typeset(claim.corrected), with-error(claim, 3), claim.severity,
  )
  table(columns: (1fr, 3.4fr, 1.5fr, 1.5fr, auto, auto), align: left, stroke: none, inset: (x: 3pt, y: 3.2pt),
    table.hline(), table.header([Where], [Claim], [In the paper], [Corrected], [Measured], [Grade]), table.hline(stroke: 0.4pt),
    ..(graded("formula") + graded("slip")).map(row).flatten(), table.hline())
}) <corrections>
