// What is selected, and what the controls do.

const PLAYBACK_SECONDS = 6;
const SLOWEST_FRAME = 400; // milliseconds

const report = JSON.parse(byId("contents").textContent);
const { models, frames, sets } = report;
const isAlone = report.kept === 1;
let selected = models.find((model) => model.isChosen);
let format = "Python";
let player = null;

function select(model) {
  selected = model;
  const place = models.indexOf(model);
  byId("previous").disabled = place === 0;
  byId("next").disabled = place === models.length - 1;
  showFormula(report, model);
  if (!isAlone) showMoment(byId("moment").valueAsNumber);
  markInListing(model);
  if (reveal("fit", sets.length)) drawFit(report, model);
  if (reveal("inputs", model.responses.length)) drawResponses(report, model);
  if (reveal("genes", model.terms.length)) fillTerms(report, model);
  drawTree(model);
  showExport(model, format);
}

function reveal(id, hasContent) {
  byId(id).hidden = !hasContent;
  return hasContent;
}

/** The moment past the last frame is the finished front. */
function showMoment(moment) {
  const frame = frames[moment];
  byId("moment").value = moment;
  byId("generation").value = frame ? `generation ${frame.generation}` : "finished";
  drawFront(report, selected, frame, select);
  if (!frame) pause();
}

function play() {
  const step = () => showMoment((byId("moment").valueAsNumber + 1) % (frames.length + 1));
  player = setInterval(step, Math.min(SLOWEST_FRAME, (1000 * PLAYBACK_SECONDS) / frames.length));
  byId("play").textContent = "Pause";
  step();
}

function pause() {
  clearInterval(player);
  player = null;
  byId("play").textContent = "Play";
}

function drawAll() {
  select(selected);
  if (reveal("progress", frames.length > 1)) drawHistory(report);
}

const counts = sets.map(({ name, total }) => [`${name} rows`, total.toLocaleString("en")]);
byId("facts").append(...definitions([...counts, ...Object.entries(report.facts)]));
byId("formats").append(...Object.keys(selected.exports).map((name) =>
  html("button", { onclick: () => showExport(selected, (format = name)) }, name)));
Object.assign(byId("moment"), { max: frames.length, value: frames.length });
reveal("overview", !isAlone);
reveal("stepper", !isAlone);
reveal("playback", frames.length);
fillListing(report, select);

byId("previous").onclick = () => select(models[models.indexOf(selected) - 1]);
byId("next").onclick = () => select(models[models.indexOf(selected) + 1]);
byId("play").onclick = () => (player ? pause() : play());
byId("moment").oninput = (event) => {
  pause();
  showMoment(event.target.valueAsNumber);
};
byId("copy").onclick = copyExport;
window.onresize = drawAll;
drawAll();
