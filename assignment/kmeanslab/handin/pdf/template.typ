// The look of the PDFs. The notebook's own content is added below this.
#let blue = rgb("#1f4e79")
#let rule = 0.5pt + luma(190)
#let authors = sys.inputs.authors

#set document(author: authors)
#set page(
  paper: "us-letter",
  margin: (x: 2.4cm, y: 2.3cm),
  header: text(9pt, luma(90))[The k-means project #h(1fr) #authors],
  footer: context align(center, text(9pt, luma(90), counter(page).display("1 of 1", both: true))),
)
#set text(font: "Libertinus Serif", size: 11pt)
#set par(spacing: 1.1em)
#set smartquote(enabled: false)
#show heading: set text(blue)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): set text(20pt)
#show link: set text(rgb("#0b57d0"))
#show raw.where(block: true): set text(7.4pt)
#show quote.where(block: true): it => block(spacing: 1em, inset: (left: 10pt, y: 3pt), stroke: (left: rule), it.body)

#set table(stroke: (x: none, y: rule), fill: (_, row) => if row == 0 { luma(242) })
#show table: set text(10pt)
#show table: set align(left)
#show table.cell.where(y: 0): set text(weight: "bold")
#show figure: set block(breakable: true)

// Nothing may run off the page: very long words may break, and wide formulas shrink.
#show regex("[!-~]{110,}"): it => it.text.clusters().join(sym.zws)
#show math.equation.where(block: true): it => layout(room => {
  let share = calc.min(1, room.width / calc.max(measure(it).width, 1pt))
  block(width: 100%, align(center, {
    if share < 1 { scale(share * 100%, reflow: true, box(width: room.width / share, it)) } else { it }
  }))
})

#let panel = block.with(width: 100%, inset: 6pt, radius: 2pt)
#let code(body) = panel(fill: luma(246), stroke: rule, body)
#let output(body) = panel(above: 4pt, body)
#let failure(body) = panel(above: 4pt, fill: rgb("#fdeceb"), body)

// A page break parts neither a question from its answer, nor a picture from its caption.
#let together(body) = context block(width: 100%, breakable: measure(body, width: 16.8cm).height > 9cm, body)
#let question(body) = block(sticky: true, breakable: false, above: 1.5em, body)
#let answer(body) = together(panel(inset: 9pt, radius: 0pt, fill: rgb("#f1f6fb"), stroke: (left: 2pt + blue), body))
#let picture(body) = block(sticky: true, body)
#let note(body) = block(spacing: 0.7em, text(9.5pt, luma(100), body))
#let missing-picture = box(stroke: rule, inset: 4pt, text(9pt, luma(100))[picture left out])

