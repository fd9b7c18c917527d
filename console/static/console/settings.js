// Needs `all` from console.js.

// Only the settings that the chosen method and policy use are shown.
function showWhatApplies(form) {
  const { method, policy } = form.elements;
  if (method.value === "cycles" && policy.value === "threshold") policy.value = "adaptive";
  for (const part of all("[data-applies]", form)) {
    part.hidden = !part.dataset.applies.split(" ").includes(`${method.value}:${policy.value}`);
  }
}
for (const radio of all("[name=method], [name=policy]")) radio.onchange = () => showWhatApplies(radio.form);

// The browser refuses a form for a field that is out of sight too, and could not say why.
for (const field of all("#numbers input")) {
  field.oninvalid = () => {
    field.closest("details").open = true;
    field.closest("[data-applies]").hidden = false;
  };
}

for (const button of all("[data-preset]")) {
  button.onclick = () => {
    for (const [name, value] of Object.entries(JSON.parse(button.dataset.preset))) button.form.elements[name].value = value;
    document.getElementById("numbers").open = true;
  };
}

// Prices follow the hourly rate, and each says what it comes to by the hour.
const rate = document.getElementById("hourly-rate");

// To two digits, and upwards, so that a price never pays less than the rate.
function rounded(amount) {
  const unit = 10 ** (Math.floor(Math.log10(amount)) - 1);
  return Number((Math.ceil(amount / unit - 1e-9) * unit).toFixed(6));
}

function showWhatPricesMean() {
  let perSegment = 0;
  for (const part of all("[data-seconds]")) {
    const price = part.querySelector("input").value;
    const hourly = (price * 3600) / part.dataset.seconds;
    part.querySelector("output").value = hourly ? `, that is ${hourly.toFixed(2)} an hour` : "";
    perSegment += price * part.dataset.count;
  }
  const reach = document.getElementById("reach");
  if (!reach) return;
  const segments = Math.floor(rate.form.elements.budget.value / perSegment);
  reach.hidden = !(segments > 0 && Number.isFinite(segments));
  reach.querySelector("output").value = segments.toLocaleString("en", { maximumSignificantDigits: 2 });
}

function suggestPrices() {
  if (!(rate.value > 0)) return;
  for (const part of all("[data-seconds]")) {
    part.querySelector("input").value = rounded((rate.value * part.dataset.seconds) / 3600);
  }
  const floor = document.querySelector("[data-share-of-rate]");
  floor.querySelector("input").value = rounded(rate.value * floor.dataset.shareOfRate);
}

if (rate) {
  rate.oninput = suggestPrices;
  rate.form.oninput = showWhatPricesMean;
  suggestPrices();
  showWhatPricesMean();
}

// The slider for δ and the points of its curve move together.
const slider = document.getElementById("delta-slider");

function showDelta() {
  const chosen = slider.value - slider.min;
  all("[data-point]").forEach((figures, index) => (figures.hidden = index !== chosen));
  all(".point").forEach((point, index) => point.classList.toggle("chosen", index === chosen));
}

if (slider) {
  slider.oninput = showDelta;
  all(".point").forEach((point, index) => {
    point.onclick = () => {
      slider.value = Number(slider.min) + index;
      showDelta();
    };
  });
}
