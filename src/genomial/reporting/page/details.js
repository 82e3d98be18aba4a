// The selected model: its formula, fit, responses, terms, tree and exports.

// Ways to set the formula, best first: on one line while that is easy to read, and then on several.
const SETTINGS = [
  ...[28, 25, 22, 20, 18].map((size) => `font-size: ${size}px; white-space: nowrap; --breaks: none`),
  ...[20, 18, 16, 14, 12].map((size) => `font-size: ${size}px`),
];
const CHARACTER = 7.6; // the width of one in the tree
const LEVEL = 36; // and the height of a level

function showFormula(report, model) {
  const host = byId("formula");
  host.replaceChildren(typeset(model.math));
  const fitsWith = (setting) => {
    host.style = setting;
    return host.scrollWidth <= host.clientWidth && host.scrollHeight <= host.clientHeight;
  };
  // A typeset term cannot break, but plain text can.
  if (!SETTINGS.some(fitsWith)) host.replaceChildren(html("div", { class: "plain" }, model.text));
  byId("definitions").replaceChildren(...model.definitions.map((each) => html("p", {}, each)));
  const className = model.meetsTolerance ? "" : "missed";
  Object.assign(byId("verdict"), { textContent: model.verdict, hidden: !model.verdict, className });
  const name = model.isChosen ? `The ${report.honour} formula` : `Formula ${model.id}`;
  byId("selected-name").textContent = report.kept > 1 ? name : "Formula";
  byId("figures").replaceChildren(...definitions([
    ["size", model.size],
    ...(model.maxError == null ? [] : [["max error", number(model.maxError)]]),
    ...measures(report).map(({ name, of, write }) => [name, write(of(model))]),
  ]));
}

function drawFit({ sets }, model) {
  const clouds = sets.map(({ name, actual }, k) => {
    const { residuals, within: [tolerances, shares] } = model.fits[k];
    const predicted = residuals.map((each, row) => (each == null ? null : actual[row] - each));
    return { name, actual, predicted, residuals, tolerances, shares };
  });
  const scaleOf = (...keys) => linearScale(keys.flatMap((key) => clouds.flatMap((c) => c[key])));
  const pairs = (cloud, x, y) => cloud[x].map((value, row) => [value, cloud[y][row]]);
  const scatter = (plot, x, y) => clouds.forEach((cloud) => pairs(cloud, x, y).forEach(
    (point) => plot.dot(point, { class: `cloud ${cloud.name}`, r: 2.5 })));
  const axes = (id, x, y, xLabel, yLabel) => chart(byId(id), { x, y, xLabel, yLabel, height: 260 });

  const values = scaleOf("actual", "predicted");
  const predictions = axes("predictions", values, values, "actual", "predicted");
  scatter(predictions, "actual", "predicted");
  predictions.line(extent(clouds.flatMap((c) => c.actual)).map((end) => [end, end]), "guide");

  const residuals = axes(
    "residuals", scaleOf("predicted"), scaleOf("residuals"), "predicted", "actual − predicted");
  scatter(residuals, "predicted", "residuals");
  residuals.line(extent(clouds.flatMap((c) => c.predicted)).map((end) => [end, 0]), "guide");

  const within = axes(
    "within", scaleOf("tolerances"), linearScale([0, 1]), "tolerance", "share of rows");
  clouds.forEach((cloud) => within.line(pairs(cloud, "tolerances", "shares"), cloud.name));

  byId("fit-legend").replaceChildren(...legend(sets.map(({ name }) => name)));
  byId("fit-note").textContent = sets.flatMap((set, k) => caveats(set, model.fits[k])).join(" ");
}

function caveats({ name, total, scored, actual }, fit) {
  const rows = `of the ${total.toLocaleString("en")} ${name} rows`;
  const figures = scored < total ? `, and figures use ${scored.toLocaleString("en")}` : "";
  return [
    ...(actual.length < total ? [`Dots show ${actual.length} ${rows}${figures}.`] : []),
    ...(fit.error == null ? [`The formula is undefined on some ${rows}.`] : []),
  ];
}

function drawResponses({ sets }, { responses }) {
  const hosts = responses.map(() => html("div"));
  byId("responses").replaceChildren(...responses.map(({ input, sensitivity }, k) => {
    const strength = sensitivity == null ? "" : `sensitivity ${number(sensitivity, 2)}`;
    const caption = [html("span", {}, input), html("span", { class: "note" }, strength)];
    return html("figure", {}, html("figcaption", {}, caption), hosts[k]);
  }));
  const y = linearScale(responses.flatMap(({ values }) => values)); // shared, so that they compare
  responses.forEach(({ span: [low, , high], values }, k) => {
    const step = (high - low) / (values.length - 1);
    const points = values.map((value, i) => [low + i * step, value]);
    chart(hosts[k], { x: linearScale([low, high]), y, height: 170 }).line(points, "training");
  });
  const held = sets.length ? "at their medians" : "in the middle of their ranges";
  byId("inputs-note").textContent = `The prediction, with the other inputs ${held}`;
}

function fillTerms({ sets }, { terms }) {
  const most = extent(terms.map((term) => term.r2_lost))[1];
  const bar = ({ r2_lost }) => html("span", { class: "bar" },
    html("span", { style: `width: ${most > 0 ? (100 * Math.max(0, r2_lost)) / most : 0}%` }));
  const hasFigures = "weight" in terms[0];
  const columns = Object.entries({
    term: (term) => typeset(term.math),
    ...(hasFigures && {
      weight: (term) => number(term.weight),
      "std. error": (term) => number(term.std_error, 2),
      "p-value": (term) => (term.p_value < 1e-15 ? "< 1e−15" : number(term.p_value, 2)),
      "R² lost without it": (term) => share(Math.max(0, term.r2_lost)),
      "": bar,
    }),
  });
  const row = (term) => html("tr", {}, columns.map(([, cell]) => html("td", {}, cell(term))));
  byId("terms").replaceChildren(
    html("thead", {}, html("tr", {}, columns.map(([name]) => html("th", {}, name)))),
    html("tbody", {}, terms.map(row)),
  );
  byId("terms-note").textContent = hasFigures
    ? `By least squares on the ${sets[0].name} rows. Rows that a search saw flatter its p-values.`
    : "";
}

function drawTree({ tree }) {
  const nodes = tree.map(([label, kind, x, depth, parent]) => {
    const reach = ((label.length + 2) * CHARACTER) / 2;
    return { label, kind, parent, reach, x: x * CHARACTER, y: depth * LEVEL };
  });
  const [left, right] = extent(nodes.flatMap(({ x, reach }) => [x - reach - 2, x + reach + 2]));
  const [width, height] = [right - left, extent(nodes.map(({ y }) => y))[1] + 28];
  const zoom = Math.max(0.7, Math.min(1, byId("tree").clientWidth / width));
  const branches = nodes.map(({ x, y, parent }) => {
    const from = nodes[parent];
    return svg("path", { d: `M${from.x} ${from.y}L${x} ${y}` });
  });
  const boxes = nodes.map(({ label, kind, x, y, reach }) => svg("g", { class: kind },
    svg("rect", { x: x - reach, y: y - 11, width: 2 * reach, height: 22, rx: 11 }),
    svg("text", { x, y }, label)));
  const size = { width: zoom * width, height: zoom * height };
  const viewBox = [left, -14, width, height].join(" ");
  byId("tree").replaceChildren(svg("svg", { ...size, viewBox }, branches.slice(1), boxes));
}

function showExport(model, format) {
  const { code, refusal } = model.exports[format];
  byId("code").textContent = code ?? refusal;
  Object.assign(byId("copy"), { disabled: !code, textContent: "Copy" });
  for (const button of byId("formats").children) button.ariaPressed = button.textContent === format;
}

async function copyExport() {
  try {
    await navigator.clipboard.writeText(byId("code").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    // A page from a plain http server may not use the clipboard.
    getSelection().selectAllChildren(byId("code"));
    byId("copy").textContent = "Selected: press Ctrl+C";
  }
}
