// pdf/typesetter.py calls one of the last four functions with JSON data. pdf/fitting.py relies on the sizes here.

#let grey = rgb("#57606a")
#let rule = 0.3pt + rgb("#c4ccd4")
#let shade = rgb("#eef1f4")
#let mono = (font: "DejaVu Sans Mono", size: 7pt)
// Weight, strike and underline tell them apart in black and white too.
#let looks = (
  text: (:),
  number: (:),
  name: mono,
  code: mono,
  note: (fill: grey),
  strong: (weight: "bold"),
  good: (fill: rgb("#116329")),
  warning: (fill: rgb("#8a5300")),
  doubtful: (fill: rgb("#8a5300"), weight: "bold"),
  bad: (fill: rgb("#a40e26"), weight: "bold"),
)
#let marks = (
  before: it => highlight(fill: rgb("#ffd7d5"), strike(stroke: 0.3pt, it)),
  after: it => highlight(fill: rgb("#c8f0cf"), underline(text(weight: "bold", it))),
)

#let sheet(content) = {
  set page(paper: "a4", flipped: true, margin: (x: 40pt, top: 54pt, bottom: 46pt))
  set text(size: 8.5pt, ligatures: false, overhang: false, top-edge: 6pt)
  set par(leading: 0.5em)
  set table(stroke: (x: none, y: rule), inset: (x: 4pt, top: 3pt, bottom: 4.2pt))
  show heading: set text(size: 13pt, top-edge: 0.7em)
  show heading: set block(above: 24pt, below: 8pt)
  content
}

// A place to break at, which leaves no character in the text that is copied or searched.
#let gap = "\u{0}"

#let listing(data) = {
  let count = data.columns.len()
  let cells = ()
  // Loops, since each call of a function of ours is hashed and remembered, which is slow.
  for row in data.rows {
    for (at, runs) in row.cells.enumerate() {
      let content = for (look, piece) in runs {
        if gap in piece { piece = piece.split(gap).join(h(0.01pt)) }
        if look == "text" { piece } else if look in looks { text(..looks.at(look), piece) } else { marks.at(look)(piece) }
      }
      if at == 0 and row.heading { content = strong(content) } else if at == 0 and data.grouped { content = text(fill: grey, [#content]) }
      if row.heading {
        content = table.cell(fill: shade, breakable: row.long, colspan: if at == 1 { count - 2 } else { 1 }, content)
      } else if row.long {
        content = table.cell(breakable: true, content)
      }
      cells.push(content)
    }
  }
  set table.cell(breakable: false)
  table(
    columns: data.columns.map(column => column.at(2) * 1pt),
    align: data.columns.map(column => if column.at(1) { right } else { left }),
    table.header(..data.columns.map(column => table.cell(
      fill: rgb("#32383f"),
      text(fill: white, weight: "bold", column.at(0)),
    ))),
    ..cells,
  )
}

#let chapter(data) = {
  if data.title != "" {
    heading(data.title)
    block(sticky: data.rows.len() > 0, below: 9pt, text(size: 9.5pt, fill: grey, data.note))
  }
  if data.rows.len() == 0 { text(size: 9.5pt)[None.] } else { listing(data) }
}

#let body(chapters) = sheet(chapters.map(chapter).join())

#let front(data) = sheet({
  show gap: h(0.01pt)
  set text(size: 10pt, top-edge: 7pt)
  set table(inset: (x: 4pt, top: 4pt, bottom: 5.5pt))
  v(10pt)
  block(below: 12pt, text(size: 24pt, top-edge: 0.7em, weight: "bold", data.title))
  if data.label != "" { block(text(size: 14pt, top-edge: 0.7em, data.label)) }
  v(14pt)
  let figures(group) = table(
    columns: (36pt, 1fr),
    align: (right, left),
    inset: (x: 4pt, top: 3pt, bottom: 4.5pt),
    table.cell(colspan: 2, align: left, fill: shade, strong(group)),
    ..data.figures.at(group).map(((value, look, label)) => (strong(value), label).map(text.with(..looks.at(look)))).flatten(),
  )
  grid(
    columns: (396pt, 1fr, 1fr),
    column-gutter: (20pt, 10pt),
    row-gutter: 8pt,
    heading[What was reported],
    heading[Summary],
    none,
    table(
      columns: (108pt, 1fr),
      ..data.facts.map(((name, look, value)) => (text(fill: grey, name), text(..looks.at(look), value))).flatten(),
    ),
    figures("Requirements"),
    stack(spacing: 10pt, figures("Links"), figures("Elements")),
  )
  heading[Approval]
  table(
    columns: (170pt, 200pt, 110pt, 1fr),
    stroke: rule,
    inset: (_, y) => (x: 4pt, y: if y == 0 { 4pt } else { 10pt }),
    table.header(..("Role", "Name", "Date", "Signature").map(title => table.cell(fill: shade, strong(title)))),
    ..data.signatures.map(signer => (..signer, none, none)).flatten(),
  )
  pagebreak()
  let contents = context table(
    columns: (24pt, 1fr, 40pt),
    align: (right, left, right),
    ..data
      .contents
      .enumerate(start: 1)
      .map(((number, (title, start))) => (str(number), title, str(counter(page).final().first() + start + 1)))
      .flatten(),
  )
  let terms = table(columns: (90pt, 1fr), ..data.terms.map(((term, meaning)) => (strong(term), meaning)).flatten())
  grid(columns: (260pt, 1fr), column-gutter: 36pt, row-gutter: 8pt, heading[Contents], heading[Terms], contents, terms)
})

// Pages that hold only the head and the foot, to be laid over the others.
#let margins(data) = sheet({
  set text(size: 8pt, fill: grey)
  let count = data.chapters.len()
  let head = grid(columns: (2fr, 1fr), align: (left + bottom, right + bottom), gutter: 20pt, data.title, data.label)
  for (index, chapter) in data.chapters.enumerate() {
    pagebreak(weak: true)
    if index > 0 { place(top, dy: -44pt, box(height: 32pt, align(bottom, head))) }
    place(bottom + left, dy: 22pt, data.subject)
    place(bottom + center, dy: 22pt, chapter)
    place(bottom + right, dy: 22pt)[Page #(index + 1) of #count]
    box()
  }
})

#let sizes(characters) = context {
  let size(character) = measure(text(top-edge: "bounds", bottom-edge: "bounds", character)).values().map(length.pt)
  [#metadata(characters.map(size)) <sizes>]
}
