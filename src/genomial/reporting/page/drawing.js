// Elements, numbers and charts. Users' text only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.flat());
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** `markup` is genomial's own MathML, in which names are already escaped. */
const typeset = (markup) => Object.assign(html("div"), { innerHTML: markup });

const definitions = (pairs) =>
  pairs.map(([term, value]) => html("div", {}, html("dt", {}, term), html("dd", {}, value)));
const legend = (names) => names.map((name) => html("span", { class: name }, name));

function number(value, digits = 4) {
  if (value == null) return "–";
  const rounded = Number(value.toPrecision(digits));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6);
  const text = isPlain ? String(rounded) : rounded.toExponential().replace("+", "");
  return text.replaceAll("-", "−");
}

/** An error, with any trailing zeros, so that a column of them lines up. */
const figure = (value) => (value >= 1e-3 && value < 1e3 ? value.toPrecision(4) : number(value));

/** R² and its changes read best with a fixed point. */
const share = (value) =>
  value == null || value < -9 ? number(value) : value.toFixed(4).replace("-", "−");

function extent(values) {
  const known = values.filter((value) => value != null);
  if (!known.length) return [0, 1];
  return [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
}

// A scale has `place`, from a value to its share of the axis, and `ticks`, for about so many.

function linearScale(values, leastStep = 0) {
  const [least, most] = extent(values);
  const margin = 0.05 * (most - least || Math.abs(most) || 1);
  const [low, width] = [least - margin, most - least + 2 * margin];
  return {
    place: (value) => (value - low) / width,
    ticks(count) {
      const power = 10 ** Math.floor(Math.log10(width / count));
      const steps = [1, 2, 5, 10].map((each) => each * power);
      const step = Math.max(leastStep, steps.find((each) => 1.3 * each >= width / count));
      const first = Math.ceil(low / step);
      const length = Math.floor((low + width) / step) - first + 1;
      return Array.from({ length }, (_, k) => (first + k) * step);
    },
  };
}

/** Logarithmic if the errors differ widely. An exact 0 then lies just below the least other. */
function errorScale(errors) {
  const [least, most] = extent(errors.filter((error) => error > 0));
  if (most <= 10 * least || !least) return linearScale(errors);
  const floor = errors.includes(0) ? least / 4 : least;
  const powers = linearScale([Math.log10(floor), Math.log10(most)], 1);
  const place = (error) => powers.place(Math.log10(Math.max(error, floor)));
  return {
    place,
    ticks(count) {
      const decades = powers.ticks(count).map((power) => 10 ** power);
      const finer = decades.flatMap((each) => [each / 5, each / 2, each, 2 * each, 5 * each]);
      const ticks = most / least > 300 ? decades : finer;
      return ticks.filter((tick) => tick >= 0.9 * floor && place(tick) <= 1);
    },
  };
}

/** Draws axes into `host`, and returns the means to draw on them. */
function chart(host, { x, y, xLabel = "", yLabel = "", height }) {
  const width = Math.max(200, host.clientWidth); // a hidden frame has none
  const yTicks = y.ticks(height / 55).map((tick) => [tick, number(tick, 12)]);
  const widest = Math.max(0, ...yTicks.map(([, text]) => text.length));
  const left = 7 * widest + (yLabel ? 28 : 10);
  const [right, top, bottom] = [width - 12, 6, height - (xLabel ? 38 : 22)];
  const across = (value) => left + x.place(value) * (right - left);
  const up = (value) => bottom - Math.min(9, Math.max(-9, y.place(value))) * (bottom - top);

  const root = svg("svg", { width, height, role: "group", "aria-label": `${yLabel} ${xLabel}` });
  for (const [tick, text] of yTicks) {
    root.append(
      svg("line", { class: "grid", x1: left, x2: right, y1: up(tick), y2: up(tick) }),
      svg("text", { class: "side", x: left - 6, y: up(tick) }, text),
    );
  }
  const longest = Math.max(5, ...x.ticks(5).map((tick) => number(tick, 12).length));
  for (const tick of x.ticks((right - left) / (13 * longest))) {
    root.append(svg("text", { x: across(tick), y: bottom + 12 }, number(tick, 12)));
  }
  const marks = svg("g");
  const frame = { x: left, y: top, width: right - left, height: bottom - top };
  root.append(
    svg("text", { x: (left + right) / 2, y: height - 8 }, xLabel),
    svg("text", { transform: `translate(7 ${(top + bottom) / 2}) rotate(-90)` }, yLabel),
    svg("svg", { ...frame, viewBox: Object.values(frame).join(" ") }, marks), // this clips them
  );
  host.replaceChildren(root);

  return {
    /** A point whose y is unknown leaves a gap. */
    line(points, kind, { isStepped = false } = {}) {
      const moves = points.map(([a, b], k) => {
        if (b == null) return "";
        if (points[k - 1]?.[1] == null) return `M${across(a)} ${up(b)}`;
        return isStepped ? `H${across(a)}V${up(b)}` : `L${across(a)} ${up(b)}`;
      });
      marks.append(svg("path", { class: kind, d: moves.join("") }));
    },
    dot([a, b], attributes, ...children) {
      if (a == null || b == null) return;
      marks.append(svg("circle", { cx: across(a), cy: up(b), ...attributes }, ...children));
    },
  };
}
