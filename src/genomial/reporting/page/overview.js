// All the models at once: the front with its playback, the table, and the history.

/** The figures by which models are compared: a name, a way to read it, and a way to write it. */
function measures({ models, sets, errorName }) {
  const found = [];
  if (models[0].error != null) {
    found.push({ set: "training", name: errorName, of: (model) => model.error, write: figure });
  }
  sets.forEach(({ name, errorName }, k) => {
    const prefix = name === "training" ? "" : `${name} `;
    const [error, r2] = ["error", "r2"].map((key) => (model) => model.fits[k][key]);
    if (prefix) found.push({ set: name, name: prefix + errorName, of: error, write: figure });
    found.push({ name: `${prefix}R²`, of: r2, write: share });
  });
  return found;
}

/** `frame` is a moment of the playback, or undefined for the finished front. */
function drawFront(report, selected, frame, select) {
  const { models, frames, errorName } = report;
  // Rows that are scored in other units than the search's own do not belong on this axis.
  const series = measures(report).filter(({ set, name }) => set && name.endsWith(errorName));
  const front = models.filter((model) => model.onFront);
  const past = frame ? frames.flatMap((each) => each.front) : [];
  // One wild test error must not flatten all the rest.
  const trained = [...models.map((model) => model.error), ...past.map(([, error]) => error)];
  const ceiling = 10 * extent(trained)[1];
  const errors = series.flatMap(({ of }) => models.map(of)).filter((error) => error <= ceiling);
  const plot = chart(byId("front"), {
    x: linearScale([...models.map((model) => model.size), ...past.map(([size]) => size)], 1),
    y: errorScale([...errors, ...trained]),
    xLabel: "size",
    yLabel: errorName,
    height: 300,
  });

  const behind = frame ? "behind" : "";
  const point = (model) => [model.size, model.error];
  plot.line(front.map(point), `training ${behind}`, { isStepped: true });
  for (const { set, of } of series.toReversed()) {
    for (const model of models) {
      const kind = set === "training" && !model.onFront ? "others" : set;
      plot.dot([model.size, of(model)], { class: `${kind} ${behind}`, r: 3.5 });
    }
  }
  if (frame) {
    plot.line(frame.front, "training past", { isStepped: true });
    frame.front.forEach((each) => plot.dot(each, { class: "training", r: 3.5 }));
  }
  for (const model of models) {
    const marks = { "data-id": model.id, "aria-current": model === selected };
    const attributes = { class: `target ${behind}`, r: 8, onclick: () => select(model), ...marks };
    const label = svg("title", {}, `size ${model.size}: ${model.text}`);
    plot.dot(point(model), attributes, label);
  }
  const others = front.length < models.length ? ["others"] : [];
  byId("front-legend").replaceChildren(...legend([...series.map(({ set }) => set), ...others]));
}

/** Fills the table, which sorts itself. */
function fillListing(report, select) {
  const { models, kept } = report;
  const columns = [
    { name: "id", of: (model) => model.id, write: String },
    { name: "size", of: (model) => model.size, write: String },
    ...measures(report),
    { name: "formula", of: (model) => model.text, write: String },
  ];
  const rowOf = (model) => html(
    "tr",
    {
      class: model.isChosen ? "chosen" : "",
      title: model.text,
      tabindex: 0,
      "data-id": model.id,
      onclick: () => select(model),
      onkeydown: (event) => void (event.key === "Enter" && select(model)),
    },
    columns.map(({ of, write }) => html("td", {}, write(of(model)))),
  );
  const rows = new Map(models.map((model) => [model, rowOf(model)]));
  const body = html("tbody", {}, [...rows.values()]);

  function sortBy({ of }, heading) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    headings.forEach((each) => each.removeAttribute("aria-sort"));
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const unknownLast = (a, b) => (a == null) - (b == null) || sign * ((a > b) - (a < b));
    body.append(...models.toSorted((a, b) => unknownLast(of(a), of(b))).map((m) => rows.get(m)));
  }
  const headings = columns.map((column, k) =>
    html("th", {}, html("button", { onclick: () => sortBy(column, headings[k]) }, column.name)));

  byId("models").append(html("thead", {}, html("tr", {}, headings)), body);
  const count = models.length < kept ? `${models.length} of ${kept}` : kept;
  byId("listing-note").textContent = `${count} formulas · ★ ${report.honour}`;
}

function markInListing(selected) {
  for (const row of byId("models").tBodies[0].rows) {
    row.ariaCurrent = Number(row.dataset.id) === selected.id;
    if (row.ariaCurrent !== "true") continue;
    const scroller = row.closest(".scroller");
    const lowest = row.offsetTop + row.offsetHeight - scroller.clientHeight;
    const highest = row.offsetTop - byId("models").tHead.offsetHeight;
    scroller.scrollTop = Math.min(highest, Math.max(lowest, scroller.scrollTop));
  }
}

function drawHistory({ frames, errorName }) {
  const lines = { choice: "chosenError", best: "error" };
  const plot = chart(byId("history"), {
    x: linearScale(frames.map((frame) => frame.generation), 1),
    y: errorScale(frames.flatMap((frame) => [frame.error, frame.chosenError])),
    xLabel: "generation",
    yLabel: errorName,
    height: 220,
  });
  for (const [kind, key] of Object.entries(lines)) {
    plot.line(frames.map((frame) => [frame.generation, frame[key]]), kind, { isStepped: true });
  }
  byId("history-legend").replaceChildren(...legend(["best", "choice"]));
}
