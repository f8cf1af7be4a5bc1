// The parts of the article are joined in the order of their names. This one has no prose.
#let build = json(bytes(sys.inputs.build))

#set document(title: "A replication of two papers on on-line perceptron learning", author: "The online-perceptron maintainers", date: none)
#set page(paper: "a4", margin: (x: 2.3cm, y: 2.2cm), numbering: "1")
#set text(font: "New Computer Modern", size: 10.5pt, lang: "en", region: "gb")
#set par(justify: true, first-line-indent: 1em, spacing: 0.65em)
#set heading(numbering: "1.1")
#show heading: set text(size: 11pt)
#show heading.where(level: 1): set text(size: 13pt)
#show heading: set block(above: 1.4em, below: 0.9em)
#set math.equation(numbering: "(R1)")
#show math.equation.where(block: true): set block(spacing: 1em)
#show ref: it => if it.element != none and it.element.func() == math.equation {
  link(it.target, numbering("(R1)", ..counter(math.equation).at(it.target)))
} else { it }
#show figure.caption: it => { set text(8.5pt); set align(left); set par(first-line-indent: 0em); it }
#show figure.where(kind: table): set figure.caption(position: top)

// A number to so many significant digits.
#let number(value, digits: 3) = {
  let value = float(value)
  if value == 0 { return [0] }
  let power = int(calc.floor(calc.log(calc.abs(value))))
  let fixed(x, decimals) = {
    let (whole, ..rest) = str(calc.round(x, digits: decimals)).split(".")
    let fraction = rest.at(0, default: "")
    if decimals <= 0 { whole } else { whole + "." + fraction + "0" * (decimals - fraction.len()) }
  }
  if power < -5 { $#fixed(value / calc.pow(10.0, power), digits - 1) times 10^#power$ } else { [#fixed(value, digits - 1 - power)] }
}
#let with-error(row, digits) = if row.sem == "" { number(row.computed, digits: digits) } else {
  let step = calc.floor(calc.log(float(row.sem)))
  let power = calc.floor(calc.log(calc.max(calc.abs(float(row.computed)), calc.pow(10.0, step))))
  box[#number(row.computed, digits: int(power - step) + 1) ± #number(row.sem, digits: 1)]
}

// The prose gets each result through one of these. They stop the build if it no longer says what the prose assumes.
#let claim(key, verdict, severity: "") = {
  let row = build.claims.find(row => row.key == key)
  assert(row != none and (row.verdict, row.severity) == (verdict, severity), message: "the prose relies on the claim '" + key + "' being " + verdict)
  row
}
#let reproduced(key, digits: 3) = with-error(claim(key, "reproduced"), digits)
#let remark(key, digits: 3) = {
  let row = build.remarks.find(row => row.key == key)
  assert(row != none and row.holds == "true", message: "the prose relies on the remark '" + key + "', which no longer holds")
  with-error(row, digits)
}
#let corrected(key, severity, column: "computed", digits: 3) = {
  let row = claim(key, "corrected", severity: severity)
  if column == "computed" { with-error(row, digits) } else { number(row.at(column), digits: digits) }
}
#let graded(severity) = build.claims.filter(row => row.severity == severity)
#assert(graded("conclusion").map(row => row.key) == ("noise", "rescue", "power law", "barrier"), message: "the prose relies on four findings that change a conclusion")
#assert(build.claims.all(row => row.verdict != "refuted"), message: "the prose relies on no claim being refuted")

// Figures are named as in the config. One that the config has dropped is left out.
#let fig(name) = if name in build.figures { ref(label(name.replace("/", ":")), supplement: [Fig.]) } else [a figure that this build lacks]
#let captioned(name) = {
  let entry = build.figures.at(name)
  let paper = (drifting: "KC", nonmonotonic: "INK").at(name.split("/").first(), default: none)
  let index = name.match(regex("/fig0*(\d+)$"))
  let caption = {
    strong(entry.title + if entry.title != "" { ". " })
    if paper != none and index != none [(#paper, Fig. #index.captures.first().) ]
    entry.caption
    [ #entry.description]
    if entry.departures != () [ *This figure departs from the paper:* #entry.departures.join("; ").]
  }
  let width = if entry.panels > 1 { 94% } else { 7.8cm }
  [#figure(image("/" + name + ".pdf", width: width), caption: caption, gap: 0.4em) #label(name.replace("/", ":"))]
}
// Figures of one panel float in pairs, and any other alone.
#let figures(..names) = {
  let present = names.pos().filter(name => name in build.figures)
  let narrow = present.filter(name => build.figures.at(name).panels == 1)
  for row in narrow.chunks(2) + present.filter(name => name not in narrow).chunks(1) {
    place(top, float: true, clearance: 1.4em, grid(columns: (1fr,) * row.len(), column-gutter: 0.7cm, ..row.map(captioned)))
  }
}
// The claims are plain text, in which these stand for subscripts and powers.
#let typeset(words) = {
  show regex("a_c[12]"): it => [a#sub(it.text.slice(2))]
  show regex("\^(\([^()]*\)|n)"): it => super(it.text.slice(1).trim("(", at: start).trim(")", at: end))
  words
}
#let eps = $epsilon.alt_g$
#let mean(x) = $lr(chevron.l #x chevron.r)$
#let rate(x) = $(dif #x) / (dif alpha)$
#let (ac1, ac2) = ($a_"c1"$, $a_"c2"$)
