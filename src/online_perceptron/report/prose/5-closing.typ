#place.flush()

= Limits

We could not compare our figures with the authors'. Their axis ranges are ours, as is whatever a caption leaves open:
the drift and the size in KC's Fig. 3, and the starts in INK's Figs. 4 and 5. Some of what we call slips may be faults
of the scans, or may have been mended in print.

The choice of claims is ours, and so are the tolerances. A count of claims weighs a central result no more than a
passing formula, which is why we grade the corrections. An asymptotic law is tested at a large but finite $alpha$, and at
one or a few values of its parameters: we show that it holds there, and do not prove it. The optimal-rate simulations
take their rate from the theory. The theory is for $N = oo$, and the simulations differ from it by terms that are usually
of order $1\/N$, and sometimes large, as we saw for $omega = 20$.

The project online-perceptron builds this article, its figures and its tables with one command. Each figure comes with
its numbers and a record of what made them, and `claims.csv` and `remarks.csv` list every measurement.

#heading(numbering: none)[References]

#set par(first-line-indent: 0em, hanging-indent: 1.6em, justify: false)
#set text(9pt)
[1] O. Kinouchi and N. Caticha, _Lower bounds on generalization errors for drifting rules_. Preprint IFUSP/P-1044,
Instituto de Física, Universidade de São Paulo, 1993.

[2] J. Inoue, H. Nishimori and Y. Kabashima, _On-line learning of non-monotonic rules by simple perceptron_. Preprint
arXiv:cond-mat/9703020. Published as doi:10.1088/0305-4470/30/11/012.
